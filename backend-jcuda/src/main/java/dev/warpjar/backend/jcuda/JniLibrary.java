package dev.warpjar.backend.jcuda;

import dev.warpjar.backend.common.UnusableException;
import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.lang.foreign.Arena;
import java.lang.foreign.SymbolLookup;
import java.lang.invoke.MethodHandles;
import java.nio.file.Files;
import java.nio.file.Path;
import jcuda.JCudaVersion;
import jcuda.LibUtils;
import jcuda.driver.JCudaDriver;
import org.jspecify.annotations.Nullable;

/**
 * Loads JCuda's native library from a private folder.
 *
 * <p>Left alone, JCuda cannot find the library on the module path, and trusts any file of its name
 * in the shared temp folder. The one way to steer it is {@code java.io.tmpdir}, so that property
 * names the private folder while {@code JCudaDriver} initialises. The JDK's own temp files are not
 * affected: it read the property at start-up.
 */
final class JniLibrary {
  private static final String TEMP_FOLDER = "java.io.tmpdir";

  private static boolean loaded;

  /** Only the first failure of a class's initialiser says why. */
  private static @Nullable String firstFailure;

  private JniLibrary() {}

  static synchronized void load() throws UnusableException {
    if (!loaded && firstFailure == null) {
      extractAndInitialise();
    }
    if (firstFailure != null) {
      if (firstFailure.contains(IllegalCallerException.class.getName())) {
        throw new IllegalCallerException(firstFailure);
      }
      throw new UnusableException(
          "JCuda failed to initialise: " + firstFailure.lines().findFirst().orElse(""),
          "restart the JVM, and open a Device before any other use of JCuda");
    }
    loaded = true;
  }

  private static void extractAndInitialise() throws UnusableException {
    String name =
        LibUtils.createLibraryFileName(
            LibUtils.createPlatformLibraryName("JCudaDriver-" + JCudaVersion.get()));
    String temp = System.getProperty(TEMP_FOLDER);
    try (InputStream bytes = LibUtils.class.getClassLoader().getResourceAsStream("lib/" + name)) {
      if (bytes == null) {
        throw new UnusableException(
            "JCuda's native library " + name + " is not on the path",
            "add org.jcuda:jcuda-natives with this platform's classifier, or use the ffm backend");
      }
      Path folder = Files.createTempDirectory(Path.of(temp), "warpjar-jcuda-");
      Path library = folder.resolve(name).toAbsolutePath();
      try {
        Files.copy(bytes, library);
        requireLoadable(library);
        initialiseFrom(folder, temp);
      } finally {
        remove(folder.toFile(), library.toFile());
      }
    } catch (IOException e) {
      throw new UnusableException(
          "JCuda's native library cannot be unpacked in " + temp + ": " + e,
          "name a writable folder in -D" + TEMP_FOLDER);
    }
  }

  /** A trial that can be repeated, unlike JCuda's own. */
  @SuppressWarnings("restricted")
  private static void requireLoadable(Path library) throws UnusableException {
    try (Arena trial = Arena.ofConfined()) {
      SymbolLookup.libraryLookup(library, trial);
    } catch (IllegalArgumentException e) {
      throw new UnusableException(
          "JCuda's native library cannot be loaded from " + library.getParent(),
          "install libstdc++, and name a folder not mounted noexec in -D" + TEMP_FOLDER);
    }
  }

  private static void initialiseFrom(Path folder, String usualTemp) {
    System.setProperty(TEMP_FOLDER, folder.toAbsolutePath().toString());
    try {
      MethodHandles.lookup().ensureInitialized(JCudaDriver.class);
    } catch (LinkageError e) {
      firstFailure = e.toString();
    } catch (IllegalAccessException e) {
      throw new IllegalStateException(e);
    } finally {
      System.setProperty(TEMP_FOLDER, usualTemp);
    }
  }

  /** Linux lets a loaded library's file go at once. Windows does not. */
  private static void remove(File folder, File library) {
    boolean gone = library.delete() || !library.exists();
    if (!gone || !folder.delete()) {
      folder.deleteOnExit();
      library.deleteOnExit();
    }
  }
}

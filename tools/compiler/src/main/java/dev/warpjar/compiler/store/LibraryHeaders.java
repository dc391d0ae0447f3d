package dev.warpjar.compiler.store;

import dev.warpjar.compiler.model.BuildException;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;

/** Gathers the headers that libraries publish. */
public final class LibraryHeaders {
  private static final String FOLDER = "META-INF/cuda/include/";
  private static final int MAX_BYTES = 256 << 20;

  private final Map<String, byte[]> headers = new HashMap<>();
  private final Map<String, Path> owners = new HashMap<>();
  private int room = MAX_BYTES;

  private LibraryHeaders() {}

  /** Takes jars and folders of classes. Returns each header by the name that it is included by. */
  public static Map<String, byte[]> of(List<Path> libraries) {
    LibraryHeaders all = new LibraryHeaders();
    for (Path library : libraries) {
      if (Files.isDirectory(library)) {
        Path folder = library.resolve(FOLDER);
        Disk.list(folder).forEach(name -> all.add(library, name, Disk.read(folder.resolve(name))));
      } else if (library.toString().matches("(?s).*\\.(jar|zip)")) {
        all.addJar(library);
      }
    }
    return all.headers;
  }

  /** Tells whether any of these jars and folders has a file. */
  public static boolean anyHas(List<Path> libraries, String file) {
    try (var loader = new URLClassLoader(urlsOf(libraries), null)) {
      return loader.findResource(file) != null;
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static URL[] urlsOf(List<Path> libraries) throws IOException {
    URL[] urls = new URL[libraries.size()];
    for (int i = 0; i < urls.length; i++) {
      urls[i] = libraries.get(i).toUri().toURL();
    }
    return urls;
  }

  private void addJar(Path library) {
    try (ZipFile jar = new ZipFile(library.toFile())) {
      for (ZipEntry entry : Collections.list(jar.entries())) {
        if (entry.getName().startsWith(FOLDER) && !entry.isDirectory()) {
          try (InputStream in = jar.getInputStream(entry)) {
            add(library, entry.getName().substring(FOLDER.length()), in.readNBytes(room + 1));
          }
        }
      }
    } catch (IOException e) {
      throw new UncheckedIOException(new IOException(library + ": " + e.getMessage(), e));
    }
  }

  private void add(Path library, String name, byte[] content) {
    room -= content.length;
    if (room < 0) {
      throw new BuildException(
          "with %s the libraries' headers exceed %s MiB: unpack it, and name an include folder"
              .formatted(library, MAX_BYTES >> 20));
    }
    if (name.matches("(?s).*[\\\\:].*")
        || Arrays.stream(name.split("/", -1)).anyMatch(part -> part.matches("\\.{0,2}"))) {
      throw new BuildException(
          "%s has a header named %s, which is not a plain path within its folder: repair the library"
              .formatted(library, name));
    }
    byte[] earlier = headers.put(name, content);
    Path owner = owners.put(name, library);
    if (earlier != null && !Arrays.equals(earlier, content)) {
      throw new BuildException(
          "%s and %s have different headers named %s: exclude one of the libraries"
              .formatted(owner, library, name));
    }
  }
}

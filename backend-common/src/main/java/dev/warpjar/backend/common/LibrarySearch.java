package dev.warpjar.backend.common;

import dev.warpjar.ptx.CudaVersion;
import java.io.File;
import java.lang.foreign.SymbolLookup;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/**
 * Looks for a native library in the user's folders, then through the platform's loader, then where
 * NVIDIA's installers put it. In each place the newest CUDA comes first. A release that the driver
 * cannot run, and a name without a version, are last resorts.
 */
public final class LibrarySearch {
  /** The system property that lists the user's folders, separated as in a class path. */
  public static final String PATH_PROPERTY = "warpjar.library.path";

  /** The major releases of CUDA whose libraries Warpjar binds, from the newest. */
  public static final List<Integer> MAJORS = List.of(13, 12);

  private static final String PATH_VARIABLE = "WARPJAR_LIBRARY_PATH";

  private final Platform platform;
  private final List<String> folders;
  private final List<Integer> majors;

  /** Opens a library by path or name, with the caller's native access. */
  public interface Loader {
    /** Throws {@link IllegalArgumentException} if it cannot, as the JDK's lookup does. */
    SymbolLookup load(String location);
  }

  /** A library, and the path or name that loaded it. */
  public record Loaded(String location, SymbolLookup symbols) {}

  /**
   * How a search ended.
   *
   * @param tried every path and name, in order, including the one that loaded
   * @param unloadable a file in the user's folders that did not load. It ends the search, since
   *     quietly taking another library would hide the mistake.
   */
  public record Result(Optional<Loaded> loaded, List<String> tried, Optional<String> unloadable) {}

  LibrarySearch(Platform platform, List<String> folders) {
    this(platform, folders, MAJORS);
  }

  private LibrarySearch(Platform platform, List<String> folders, List<Integer> majors) {
    this.platform = platform;
    this.folders = folders;
    this.majors = majors;
  }

  /** Takes the user's folders from the system property, else from the environment. */
  public static LibrarySearch ofThisProcess() {
    Platform platform = Platform.current();
    String path =
        System.getProperty(PATH_PROPERTY, platform.environment().getOrDefault(PATH_VARIABLE, ""));
    List<String> folders = new ArrayList<>();
    for (String folder : path.split(File.pathSeparator, -1)) {
      if (!folder.isEmpty()) {
        folders.add(new File(folder).getAbsolutePath());
      }
    }
    return new LibrarySearch(platform, folders);
  }

  /** Returns a search that prefers the releases which this driver can run. */
  public LibrarySearch forDriver(CudaVersion driver) {
    return new LibrarySearch(
        platform, folders, majors.stream().filter(major -> major <= driver.major()).toList());
  }

  /** Loads the first candidate that will load. */
  public Result find(NvidiaLibrary library, Loader loader) {
    List<String> preferred = library.versionedNames(platform.isWindows(), majors);
    List<String> lastResorts = new ArrayList<>(library.allNames(platform.isWindows(), MAJORS));
    lastResorts.removeAll(preferred);
    return find(List.of(), library, List.of(preferred, lastResorts), loader);
  }

  /**
   * Loads a library of the same major release as one that has been found, looking beside that one
   * first.
   */
  public Result findToMatch(
      NvidiaLibrary library, NvidiaLibrary found, String foundAt, Loader loader) {
    List<String> theirs = found.allNames(platform.isWindows(), MAJORS);
    List<String> ours = library.allNames(platform.isWindows(), MAJORS);
    for (int i = 0; i < theirs.size(); i++) {
      if (foundAt.endsWith(theirs.get(i))) {
        String folder = foundAt.substring(0, foundAt.length() - theirs.get(i).length());
        List<String> beside = folder.isEmpty() ? List.of() : List.of(folder + ours.get(i));
        return find(beside, library, List.of(List.of(ours.get(i))), loader);
      }
    }
    throw new IllegalArgumentException(foundAt + " is not a name of " + found);
  }

  private Result find(
      List<String> first, NvidiaLibrary library, List<List<String>> namesByRank, Loader loader) {
    List<String> explicit = new ArrayList<>();
    List<String> elsewhere = new ArrayList<>();
    for (List<String> names : namesByRank) {
      explicit.addAll(inFolders(folders, names));
      elsewhere.addAll(names);
      elsewhere.addAll(inFolders(platform.usualFolders(library), names));
    }
    Set<String> candidates = new LinkedHashSet<>(first);
    candidates.addAll(explicit);
    candidates.addAll(elsewhere);

    List<String> tried = new ArrayList<>();
    for (String candidate : candidates) {
      tried.add(candidate);
      try {
        Loaded loaded = new Loaded(candidate, loader.load(candidate));
        return new Result(Optional.of(loaded), List.copyOf(tried), Optional.empty());
      } catch (IllegalArgumentException notLoaded) {
        if (explicit.contains(candidate) && new File(candidate).exists()) {
          return new Result(Optional.empty(), List.copyOf(tried), Optional.of(candidate));
        }
      }
    }
    return new Result(Optional.empty(), List.copyOf(tried), Optional.empty());
  }

  private List<String> inFolders(List<String> places, List<String> names) {
    List<String> paths = new ArrayList<>();
    for (String folder : places) {
      for (String name : names) {
        paths.add(platform.join(folder, name));
      }
    }
    return paths;
  }
}

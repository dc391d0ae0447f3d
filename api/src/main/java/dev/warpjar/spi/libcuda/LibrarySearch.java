package dev.warpjar.spi.libcuda;

import java.io.File;
import java.util.ArrayList;
import java.util.List;

/** The places in which a native library is looked for, in order. */
final class LibrarySearch {
  static final String PATH_PROPERTY = "warpjar.library.path";

  private LibrarySearch() {}

  static List<String> driverNames(String osName) {
    return osName.startsWith("Windows")
        ? List.of("nvcuda.dll")
        : List.of("libcuda.so.1", "libcuda.so");
  }

  /** Returns each name in each of the user's folders, then the bare names for the loader. */
  static List<String> candidates(String folders, List<String> names) {
    List<String> candidates = new ArrayList<>();
    for (String folder : folders.split(File.pathSeparator, -1)) {
      if (!folder.isEmpty()) {
        for (String name : names) {
          candidates.add(new File(folder, name).getAbsolutePath());
        }
      }
    }
    candidates.addAll(names);
    return candidates;
  }
}

package dev.warpjar.backend.common;

import java.io.File;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;

/** Finds the headers, such as {@code cuda_fp16.h}, that NVRTC does not carry itself. */
public final class ToolkitHeaders {
  private ToolkitHeaders() {}

  /** Returns the include folders of the toolkit that a library is in, else of the first known. */
  public static List<String> folders(String libraryLocation) {
    List<File> libraryFolders = new ArrayList<>();
    File library = new File(libraryLocation);
    if (library.getParent() != null) {
      libraryFolders.add(library.getParentFile());
      libraryFolders.add(followLinks(library).getParentFile());
    }
    for (String folder : Platform.current().usualFolders(NvidiaLibrary.NVRTC)) {
      libraryFolders.add(new File(folder));
    }
    for (File folder : libraryFolders) {
      File absolute = folder.getAbsoluteFile();
      File libraries = absolute.getName().equals("x64") ? absolute.getParentFile() : absolute;
      File include = new File(libraries.getParentFile(), "include");
      if (new File(include, "cuda_fp16.h").isFile()) {
        // CUDA 13 moved cuda/std, CUB and Thrust there.
        return List.of(include.getPath(), new File(include, "cccl").getPath());
      }
    }
    return List.of();
  }

  /** Conda's lib folder holds links into the folder that has the headers beside it. */
  private static File followLinks(File library) {
    try {
      return library.getCanonicalFile();
    } catch (IOException e) {
      return library;
    }
  }
}

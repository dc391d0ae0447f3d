package dev.warpjar.spi.libcuda;

import java.io.File;
import java.util.ArrayList;
import java.util.List;

/** Finds the headers, such as {@code cuda_fp16.h}, that NVRTC does not carry itself. */
public final class ToolkitHeaders {
  private ToolkitHeaders() {}

  /** Returns the include folders of the toolkit that a library is in, else of the first known. */
  public static List<String> folders(String libraryLocation) {
    List<File> libraryFolders = new ArrayList<>();
    File beside = new File(libraryLocation).getParentFile();
    if (beside != null) {
      libraryFolders.add(beside);
    }
    for (String folder : Platform.current().usualFolders(NvidiaLibrary.NVRTC)) {
      libraryFolders.add(new File(folder));
    }
    for (File folder : libraryFolders) {
      File include = new File(folder.getAbsoluteFile().getParentFile(), "include");
      if (new File(include, "cuda_fp16.h").isFile()) {
        // CUDA 13 moved cuda/std, CUB and Thrust there.
        return List.of(include.getPath(), new File(include, "cccl").getPath());
      }
    }
    return List.of();
  }
}

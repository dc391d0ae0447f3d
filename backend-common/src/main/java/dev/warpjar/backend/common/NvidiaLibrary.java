package dev.warpjar.backend.common;

import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;

/** The native libraries that Warpjar looks for, and their file names. {@code #} is CUDA's major. */
public enum NvidiaLibrary {
  DRIVER("libcuda.so.1", "nvcuda.dll"),
  RUNTIME("libcudart.so.#", "cudart64_#.dll"),
  CUBLAS("libcublas.so.#", "cublas64_#.dll"),
  CUBLAS_LT("libcublasLt.so.#", "cublasLt64_#.dll"),
  NVRTC("libnvrtc.so.#", "nvrtc64_#0_0.dll"),
  // Toolkits before 12.9 have only the second name.
  NVTX("libnvtx3interop.so.1 libnvToolsExt.so.1", "nvtx3interop.dll nvToolsExt64_1.dll");

  private final String linuxNames;
  private final String windowsNames;

  NvidiaLibrary(String linuxNames, String windowsNames) {
    this.linuxNames = linuxNames;
    this.windowsNames = windowsNames;
  }

  List<String> versionedNames(boolean windows, List<Integer> majors) {
    Set<String> names = new LinkedHashSet<>();
    for (int major : majors) {
      for (String name : (windows ? windowsNames : linuxNames).split(" ", -1)) {
        names.add(name.replace("#", Integer.toString(major)));
      }
    }
    return List.copyOf(names);
  }

  /** Adds the unversioned link, which containers lack, and which may be a stub or any release. */
  List<String> allNames(boolean windows, List<Integer> majors) {
    List<String> names = new ArrayList<>(versionedNames(windows, majors));
    if (!windows) {
      names.add(linuxNames.substring(0, linuxNames.indexOf(".so")).concat(".so"));
    }
    return names;
  }
}

package dev.warpjar.spi.libcuda;

import java.util.ArrayList;
import java.util.List;

/** The native libraries that Warpjar looks for, and their file names. {@code #} is CUDA's major. */
public enum NvidiaLibrary {
  DRIVER("libcuda.so.1", "nvcuda.dll"),
  RUNTIME("libcudart.so.#", "cudart64_#.dll"),
  CUBLAS("libcublas.so.#", "cublas64_#.dll"),
  CUBLAS_LT("libcublasLt.so.#", "cublasLt64_#.dll"),
  NVRTC("libnvrtc.so.#", "nvrtc64_#0_0.dll"),
  NVTX("libnvtx3interop.so.1", "nvtx3interop.dll");

  private final String linuxName;
  private final String windowsName;

  NvidiaLibrary(String linuxName, String windowsName) {
    this.linuxName = linuxName;
    this.windowsName = windowsName;
  }

  String fileName(boolean windows, int major) {
    return (windows ? windowsName : linuxName).replace("#", Integer.toString(major));
  }

  /** The unversioned link comes last: containers lack it, and it may lead to a stub. */
  List<String> fileNames(boolean windows, List<Integer> majors) {
    List<String> names = new ArrayList<>();
    for (int major : majors) {
      String name = fileName(windows, major);
      if (!names.contains(name)) {
        names.add(name);
      }
    }
    if (!windows) {
      names.add(linuxName.substring(0, linuxName.lastIndexOf('.')));
    }
    return names;
  }
}

package dev.warpjar.backend.common;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** How an operating system spells paths, and where NVIDIA's installers put libraries on it. */
record Platform(String osName, String architecture, Map<String, String> environment) {
  static Platform current() {
    return new Platform(
        System.getProperty("os.name"), System.getProperty("os.arch"), System.getenv());
  }

  boolean isWindows() {
    return osName.startsWith("Windows");
  }

  String join(String folder, String name) {
    String separator = isWindows() ? "\\" : "/";
    return folder.endsWith(separator) ? folder + name : folder + separator + name;
  }

  /** Returns the usual folders that the platform's loader may not know. */
  List<String> usualFolders(NvidiaLibrary library) {
    return library == NvidiaLibrary.DRIVER ? driverFolders() : toolkitFolders();
  }

  private List<String> driverFolders() {
    if (isWindows()) {
      return List.of();
    }
    // Kubernetes' device plugins mount the driver in /usr/local/nvidia.
    return isArm()
        ? List.of("/usr/lib/wsl/lib", "/usr/local/nvidia/lib64", "/usr/lib/aarch64-linux-gnu/tegra")
        : List.of("/usr/lib/wsl/lib", "/usr/local/nvidia/lib64");
  }

  private List<String> toolkitFolders() {
    List<String> folders = new ArrayList<>();
    for (String variable : List.of("CUDA_HOME", "CUDA_PATH", "CONDA_PREFIX")) {
      String root = environment.getOrDefault(variable, "");
      if (!root.isEmpty()) {
        for (String below : foldersOfAToolkit()) {
          folders.add(join(root, below));
        }
      }
    }
    if (!isWindows()) {
      folders.add("/usr/local/cuda/lib64");
    }
    return folders;
  }

  private List<String> foldersOfAToolkit() {
    if (isWindows()) {
      // CUDA 13 moved its DLLs to x64, and conda keeps them under Library.
      return List.of("bin\\x64", "bin", "Library\\bin\\x64", "Library\\bin");
    }
    return isArm()
        ? List.of("lib64", "lib", "targets/sbsa-linux/lib", "targets/aarch64-linux/lib")
        : List.of("lib64", "lib", "targets/x86_64-linux/lib");
  }

  private boolean isArm() {
    return architecture.equals("aarch64");
  }
}

package dev.warpjar.backend.common;

import dev.warpjar.backend.common.LibrarySearch.Loader;
import dev.warpjar.ptx.CudaVersion;
import java.io.File;

/**
 * Loads what a library will later open by its bare name. Where the library was found by path, the
 * platform's loader may not know that folder, but it does answer with what is already loaded.
 */
public final class Companions {
  private Companions() {}

  /** Loads the PTX compiler of a Linux driver. */
  static void loadForDriver(String location, Loader loader) {
    loadBeside(location, "libnvidia-ptxjitcompiler.so.1", loader);
  }

  /** Loads the built-in headers without which NVRTC compiles nothing. */
  public static void loadForNvrtc(String location, CudaVersion version, Loader loader) {
    String name =
        location.endsWith(".dll")
            ? "nvrtc-builtins64_" + version.major() + version.minor() + ".dll"
            : "libnvrtc-builtins.so." + version;
    loadBeside(location, name, loader);
  }

  private static void loadBeside(String location, String name, Loader loader) {
    String folder = new File(location).getParent();
    if (folder != null) {
      try {
        loader.load(new File(folder, name).getPath());
      } catch (IllegalArgumentException notThere) {
        // The library may find it elsewhere, and reports it if not.
      }
    }
  }
}

package dev.warpjar.backend.common;

import dev.warpjar.model.DriverCodes;
import dev.warpjar.ptx.CudaVersion;
import java.util.List;

/** Each way in which a driver can be unusable, with its remedy. */
final class Diagnosis {
  static final CudaVersion OLDEST_SUPPORTED = new CudaVersion(12, 0);

  /** Whoever must install a driver anyway should get one that loads every kernel. */
  private static final String RECOMMENDED =
      "NVIDIA driver 580 or later (525 is enough only for kernels built by CUDA 12)";

  private static final int SYSTEM_NOT_READY = 802;
  private static final int SYSTEM_DRIVER_MISMATCH = 803;
  private static final int COMPAT_NOT_SUPPORTED_ON_DEVICE = 804;

  private Diagnosis() {}

  static UnusableException notFound(List<String> tried) {
    return new UnusableException(
        "no NVIDIA driver was found (tried " + String.join(", ", tried) + ")",
        "install "
            + RECOMMENDED
            + ", start a container with --gpus all, or name the driver's folder in -D"
            + LibrarySearch.PATH_PROPERTY);
  }

  static UnusableException notLoadable(String file) {
    return new UnusableException(
        file + " exists but cannot be loaded",
        "check that it is a library for this processor and that its own libraries are installed,"
            + " or take its folder out of -D"
            + LibrarySearch.PATH_PROPERTY);
  }

  static UnusableException tooOld(String library, CudaVersion version) {
    return new UnusableException(
        library + " is too old: it supports only CUDA " + version, "upgrade to " + RECOMMENDED);
  }

  static UnusableException incomplete(String library, List<String> symbols) {
    return new UnusableException(
        library + " lacks " + String.join(", ", symbols),
        "reinstall the NVIDIA driver, and remove any other library of that name from the path");
  }

  static UnusableException noDevices() {
    String visible = System.getenv("CUDA_VISIBLE_DEVICES");
    return visible == null
        ? new UnusableException(
            "the NVIDIA driver sees no device",
            "check that nvidia-smi lists a GPU, and start a container with --gpus all")
        : new UnusableException(
            "the NVIDIA driver sees no device with CUDA_VISIBLE_DEVICES=\"" + visible + "\"",
            "unset that variable, or name a GPU that nvidia-smi lists");
  }

  static UnusableException refused(String library, String call, int code) {
    String status = call + " returned " + DriverCodes.name(code) + " (" + code + ")";
    return switch (code) {
      case DriverCodes.STUB_LIBRARY ->
          new UnusableException(
              library + " is the CUDA toolkit's stub, not a driver",
              "take the toolkit's stubs folder out of LD_LIBRARY_PATH and -D"
                  + LibrarySearch.PATH_PROPERTY
                  + ", and install the NVIDIA driver if there is none");
      case DriverCodes.NO_DEVICE -> noDevices();
      case SYSTEM_NOT_READY ->
          new UnusableException(status, "start nvidia-fabricmanager, or wait until it is ready");
      case SYSTEM_DRIVER_MISMATCH, COMPAT_NOT_SUPPORTED_ON_DEVICE ->
          new UnusableException(
              library + " does not match the kernel's driver: " + status,
              "reboot if the driver was just upgraded, or take cuda-compat off the library path");
      default ->
          new UnusableException(
              status, "check that nvidia-smi works for this user, and look in the kernel's log");
    };
  }

  static UnusableException accessDenied(String modules) {
    return new UnusableException(
        "the JVM denies native access", "start it with --enable-native-access=" + modules);
  }

  static UnusableException unexpected(Throwable failure) {
    return new UnusableException(
        "loading the NVIDIA driver failed with " + failure,
        "check that this is a 64-bit JDK on Linux or Windows, with all of the backend's jars");
  }
}

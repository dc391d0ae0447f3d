package dev.warpjar.ptx;

/** A CUDA release: the version of a toolkit, or the newest one that a driver supports. */
public record CudaVersion(int major, int minor) implements Comparable<CudaVersion> {
  /** Decodes the driver's form, in which 12.8 is 12080. */
  public static CudaVersion ofEncoded(int encoded) {
    return new CudaVersion(encoded / 1000, encoded % 1000 / 10);
  }

  /**
   * Names the oldest driver that loads this release's cubins, as in "driver 580 (CUDA 13.0)". Any
   * driver of the same major will do for those, whereas PTX needs {@link PtxVersion#introducedIn}.
   */
  public String minimumDriver() {
    return switch (major) {
      case 11 -> "driver 450 (CUDA 11.0)";
      case 12 -> "driver 525 (CUDA 12.0)";
      case 13 -> "driver 580 (CUDA 13.0)";
      default -> "a driver for CUDA " + major + ".0";
    };
  }

  @Override
  public int compareTo(CudaVersion other) {
    int order = Integer.compare(major, other.major);
    return order != 0 ? order : Integer.compare(minor, other.minor);
  }

  @Override
  public String toString() {
    return major + "." + minor;
  }
}

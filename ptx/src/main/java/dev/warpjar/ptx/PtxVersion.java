package dev.warpjar.ptx;

/** A version of the PTX instruction set, as a {@code .version} directive gives it. */
public record PtxVersion(int major, int minor) {
  /** Returns the first CUDA release whose driver compiles this version. */
  public CudaVersion introducedIn() {
    // The two numberings run in step, four majors apart, except where a release added no ISA.
    if (major == 8 && minor >= 6) {
      return new CudaVersion(12, minor + 1);
    }
    if (major == 6 && minor >= 3) {
      return new CudaVersion(10, minor - 3);
    }
    return major >= 7 ? new CudaVersion(major + 4, minor) : new CudaVersion(9, 2);
  }

  @Override
  public String toString() {
    return major + "." + minor;
  }
}

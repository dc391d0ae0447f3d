package dev.warpjar.ptx;

/** A device's generation, such as 9.0 for an H100. */
public record ComputeCapability(int major, int minor) implements Comparable<ComputeCapability> {
  /**
   * Checks the range that a target's name can spell.
   *
   * @throws IllegalArgumentException unless the major is 1 to 999 and the minor is one digit
   */
  public ComputeCapability {
    if (major < 1 || major > 999 || minor < 0 || minor > 9) {
      throw new IllegalArgumentException(
          "%d.%d is not a compute capability: give a major from 1 to 999 and a minor from 0 to 9"
              .formatted(major, minor));
    }
  }

  @Override
  public int compareTo(ComputeCapability other) {
    return major != other.major ? major - other.major : minor - other.minor;
  }

  @Override
  public String toString() {
    return major + "." + minor;
  }
}

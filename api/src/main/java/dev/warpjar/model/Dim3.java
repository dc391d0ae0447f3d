package dev.warpjar.model;

/** The extent of a grid or a block in three dimensions. */
public record Dim3(int x, int y, int z) {
  /**
   * Checks the extents. Zero is allowed, since an empty grid launches nothing.
   *
   * @throws IllegalArgumentException if one is negative
   */
  public Dim3 {
    if ((x | y | z) < 0) {
      throw new IllegalArgumentException(
          "%dx%dx%d has a negative extent. Check its arithmetic for overflow.".formatted(x, y, z));
    }
  }

  /** Returns a line. */
  public static Dim3 of(int x) {
    return new Dim3(x, 1, 1);
  }

  /** Returns a rectangle. */
  public static Dim3 of(int x, int y) {
    return new Dim3(x, y, 1);
  }

  /** Returns the product of the extents, or {@link Long#MAX_VALUE} if it is larger. */
  public long count() {
    long area = (long) x * y;
    return z != 0 && area > Long.MAX_VALUE / z ? Long.MAX_VALUE : area * z;
  }

  @Override
  public String toString() {
    return x + "x" + y + "x" + z;
  }
}

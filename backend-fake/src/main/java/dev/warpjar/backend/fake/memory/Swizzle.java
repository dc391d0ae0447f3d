package dev.warpjar.backend.fake.memory;

/**
 * How the tensor memory accelerator and the tensor cores shuffle shared memory's pieces of 16
 * bytes.
 */
public final class Swizzle {
  public static final int PIECE_BYTES = 16;

  private Swizzle() {}

  /**
   * Returns where a byte lies. Its place in a span of 16 to 128 bytes changes with the number of
   * its line of 128.
   *
   * @param firstLine the line at which the pattern starts
   */
  public static long apply(long address, int spanBytes, int firstLine) {
    return address ^ (((address >>> 7) - firstLine) * PIECE_BYTES & (spanBytes - PIECE_BYTES));
  }
}

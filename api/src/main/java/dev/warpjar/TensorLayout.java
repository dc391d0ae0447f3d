package dev.warpjar;

import java.util.Arrays;
import java.util.Locale;
import java.util.stream.LongStream;

/**
 * The numbers of a {@link TensorMap}, innermost first, and the hardware's rules for them.
 *
 * @param strides in elements
 * @param box empty until it is given
 */
@SuppressWarnings("ArrayRecordComponent") // They are never compared.
record TensorLayout(
    int elementBytes, long[] sizes, long[] strides, long[] box, long[] steps, int swizzleBytes) {
  private static final int MOST_DIMENSIONS = 5;
  private static final int UNIT_BYTES = 16;
  private static final long STRIDE_BYTES_LIMIT = 1L << 40;

  static TensorLayout dense(int elementBytes, long[] sizes) {
    require(
        sizes.length >= 1 && sizes.length <= MOST_DIMENSIONS,
        "has 1 to 5 dimensions, not %d. Give a size for each.",
        sizes.length);
    // The driver encodes up to 2^32, but a copy then faults.
    requireWithin("size", sizes, 1, 1L << 31);
    long[] strides = new long[sizes.length];
    long[] steps = new long[sizes.length];
    Arrays.fill(steps, 1);
    strides[0] = 1;
    for (int i = 1; i < sizes.length; i++) {
      strides[i] = (long) Math.min((double) strides[i - 1] * sizes[i - 1], STRIDE_BYTES_LIMIT);
    }
    return new TensorLayout(elementBytes, sizes.clone(), strides, new long[0], steps, 0);
  }

  TensorLayout withStrides(long[] outer) {
    long[] all = afterInnermost("stride", outer);
    requireWithin("stride", all, 0, STRIDE_BYTES_LIMIT / elementBytes - 1);
    return new TensorLayout(elementBytes, sizes, all, box, steps, swizzleBytes)
        .withStridesChecked();
  }

  TensorLayout withSteps(long[] outer) {
    long[] all = afterInnermost("step", outer);
    requireWithin("step", all, 1, 8);
    return new TensorLayout(elementBytes, sizes, strides, box, all, swizzleBytes);
  }

  TensorLayout withBox(long[] extents) {
    require(
        extents.length == sizes.length,
        "of %d dimensions has a box of as many, not of %d. Give an extent for each.",
        sizes.length,
        extents.length);
    requireWithin("box", extents, 1, 256);
    require(
        extents[0] * elementBytes % UNIT_BYTES == 0,
        "has a box whose rows are a multiple of 16 bytes, not %d. Make its first extent a multiple of %d.",
        extents[0] * elementBytes,
        UNIT_BYTES / elementBytes);
    return new TensorLayout(elementBytes, sizes, strides, extents, steps, 0)
        .withSwizzle(swizzleBytes);
  }

  TensorLayout withSwizzle(int bytes) {
    long rowBytes = box.length == 0 ? 0 : box[0] * elementBytes;
    require(
        bytes == 0 || rowBytes <= bytes,
        "with a swizzle of %d bytes has a box whose rows are no longer, not %d bytes. Make its first extent %d or less.",
        bytes,
        rowBytes,
        bytes / elementBytes);
    return new TensorLayout(elementBytes, sizes, strides, box, steps, bytes);
  }

  private long[] afterInnermost(String what, long[] outer) {
    require(
        outer.length == sizes.length - 1,
        "of %d dimensions takes %d %ss, not %d. Leave out the innermost, which is 1.",
        sizes.length,
        sizes.length - 1,
        what,
        outer.length);
    return LongStream.concat(LongStream.of(1), Arrays.stream(outer)).toArray();
  }

  private TensorLayout withStridesChecked() {
    for (int i = 1; i < sizes.length; i++) {
      long bytes = strides[i] * elementBytes;
      require(
          bytes % UNIT_BYTES == 0 && bytes < STRIDE_BYTES_LIMIT,
          "has strides that are multiples of 16 bytes and below 2^40, not %d in dimension %d. Pad each row, and give its length to withStrides.",
          bytes,
          i);
    }
    return this;
  }

  /** Checks the rules that a later {@code with} could have met. */
  void checkWhole(long arrayLength, int sharedBytes) {
    require(box.length > 0, "needs a box: the tile that one copy moves. Give it to withBox.");
    var _ = withStridesChecked();
    double reach = 1;
    long boxBytes = elementBytes;
    for (int i = 0; i < sizes.length; i++) {
      reach += (double) (sizes[i] - 1) * strides[i];
      boxBytes *= box[i] / steps[i];
    }
    require(
        reach <= arrayLength,
        "lies within its array, but this one needs %.0f elements of %d. Give sizes and strides in elements, innermost first.",
        reach,
        arrayLength);
    require(
        boxBytes <= sharedBytes,
        "has a box that fits in %d bytes of shared memory, not one of %d. Make it smaller.",
        sharedBytes,
        boxBytes);
  }

  private static void requireWithin(String what, long[] values, long least, long most) {
    for (int i = 0; i < values.length; i++) {
      require(
          values[i] >= least && values[i] <= most,
          "has a %s of %d to %d elements in each dimension, not %d in dimension %d. Keep within that.",
          what,
          least,
          most,
          values[i],
          i);
    }
  }

  @SuppressWarnings("AnnotateFormatMethod") // The api depends on no annotations of a checker.
  static void require(boolean holds, String rule, Object... values) {
    if (!holds) {
      throw new IllegalArgumentException(
          "A tensor map " + String.format(Locale.ROOT, rule, values));
    }
  }
}

package dev.warpjar.algorithms;

import dev.warpjar.DeviceArray;
import dev.warpjar.Kernel;
import dev.warpjar.algorithms.kernels.Extremes;
import dev.warpjar.algorithms.kernels.Sums;
import org.jspecify.annotations.Nullable;

/**
 * An operation with an identity, as kernels with the parameters of scan.cuh.
 *
 * @param ofSegments reduces and scans any segments
 * @param reducesAll is quicker for a whole array, if there is one
 * @param scansAll likewise
 * @param sumBytes the size of a partial result
 * @param lastArgument what a user's kernel takes besides
 */
record Monoid(
    Kernel ofSegments,
    @Nullable Kernel reducesAll,
    @Nullable Kernel scansAll,
    int sumBytes,
    int resultBytes,
    int traits,
    @Nullable Object lastArgument) {
  /** A key's code and its position. */
  private static final int EXTREME_BYTES = 16;

  static Monoid sum(Setting setting, Checks checks, DeviceArray in, DeviceArray out) {
    Scalar type = checks.number("in", in, 2);
    Scalar total = Scalar.of(out);
    String name =
        switch (type) {
          case INT -> total == Scalar.INT ? "Ints" : total == Scalar.LONG ? "IntsAsLongs" : null;
          case LONG -> total == type ? "Longs" : null;
          case FLOAT -> total == type ? "Floats" : null;
          case DOUBLE -> total == type ? "Doubles" : null;
          case HALF, BFLOAT16 -> total == Scalar.FLOAT ? "Halves" : null;
          case BYTE, SHORT -> null;
        };
    if (name == null) {
      throw checks.refusal(
          ("an %s cannot be summed into an %s. Sum ints, longs, floats or doubles into their own type,"
                  + " ints into longs, or halves and bfloat16s into floats.")
              .formatted(in, out));
    }
    int bytes = Scalar.bytesOf(out);
    return new Monoid(
        setting.kernel(Sums.AREA, "segments" + name),
        setting.kernel(Sums.AREA, "reduce" + name),
        setting.kernel(Sums.AREA, "scan" + name),
        bytes,
        bytes,
        setting.traitsOf(type),
        null);
  }

  static Monoid count(Setting setting) {
    return new Monoid(
        setting.kernel(Sums.AREA, "segmentsOnes"), null, null, Long.BYTES, Long.BYTES, 0, null);
  }

  /** A NaN wins either way. */
  static Monoid extreme(Setting setting, Scalar type, boolean isGreatest) {
    return new Monoid(
        setting.kernel(Extremes.AREA, "segments" + type.bits()),
        setting.kernel(Extremes.AREA, "reduce" + type.bits()),
        null,
        EXTREME_BYTES,
        type.bytes,
        setting.traitsOf(type) | (isGreatest ? Traits.REVERSED : Traits.NAN_FIRST),
        null);
  }
}

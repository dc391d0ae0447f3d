package dev.warpjar.backend.fake.compute;

import static dev.warpjar.backend.fake.compute.Type.F64;
import static dev.warpjar.backend.fake.compute.Type.S32;

import dev.warpjar.backend.fake.compute.number.Clamp;
import dev.warpjar.backend.fake.compute.number.FloatArithmetic;
import dev.warpjar.backend.fake.compute.number.FloatFormat;
import dev.warpjar.backend.fake.compute.number.TensorCore;
import dev.warpjar.backend.fake.decode.Decoding;
import dev.warpjar.backend.fake.decode.UnsupportedInstruction;
import java.util.Arrays;

/** One cell of a matrix product: a row of A times a column of B, plus a cell of C. All are bits. */
@FunctionalInterface
interface DotProduct {
  long apply(long[] a, long[] b, long c);

  /** Takes the modifiers that choose the arithmetic for these types. */
  static DotProduct take(Decoding in, Type d, Type a, Type b, Type c) {
    if (d == S32 && c == S32 && !a.isFloat() && !b.isFloat() && a.bits() == b.bits()) {
      return a == Type.B1 ? ofBits(in) : ofIntegers(in.take("satfinite"));
    }
    if (d == F64 && a == F64 && b == F64 && c == F64) {
      var rounding = FloatModifiers.takeRounding(in, false);
      return fused(new FloatArithmetic(FloatFormat.F64, rounding, false, Clamp.NONE));
    }
    boolean floats = a.isFloat() && b.isFloat() && a.bits() == b.bits() && a != F64;
    if (!floats || !isAccumulator(d) || !isAccumulator(c) || (a.bits() == 8 && c != d)) {
      throw new UnsupportedInstruction("it does not take this mix of types");
    }
    return a.bits() == 8
        ? EmulatedProducts.ofBytes(a, b, d)
        : new TensorCore(a.format(), b.format(), c.format(), d.format())::dot;
  }

  /** Returns this product in two steps, which take turns at runs of k and round in between. */
  default DotProduct inTwoSteps(int run) {
    return (a, b, c) -> {
      long first = apply(runs(a, run, 0), runs(b, run, 0), c);
      return apply(runs(a, run, 1), runs(b, run, 1), first);
    };
  }

  private static long[] runs(long[] factors, int run, int step) {
    long[] half = new long[factors.length / 2];
    Arrays.setAll(half, i -> factors[(i / run * 2 + step) * run + i % run]);
    return half;
  }

  private static boolean isAccumulator(Type type) {
    return type == Type.F16 || type == Type.F32;
  }

  private static DotProduct fused(FloatArithmetic floats) {
    return (a, b, c) -> {
      long sum = c;
      for (int k = 0; k < a.length; k++) {
        sum = floats.fma(a[k], b[k], sum);
      }
      return sum;
    };
  }

  static DotProduct ofIntegers(boolean saturates) {
    return (a, b, c) -> {
      long sum = c;
      for (int k = 0; k < a.length; k++) {
        sum += a[k] * b[k];
      }
      return saturates ? S32.saturate(sum) : sum;
    };
  }

  private static DotProduct ofBits(Decoding in) {
    LaneFunction combine = LogicInstructions.connective(in.takeOne("and", "xor"));
    in.takeOne("popc");
    return (a, b, c) -> {
      long sum = c;
      for (int k = 0; k < a.length; k++) {
        sum += combine.apply(a[k], b[k], 0);
      }
      return sum;
    };
  }
}

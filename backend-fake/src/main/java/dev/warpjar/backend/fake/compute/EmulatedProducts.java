package dev.warpjar.backend.fake.compute;

import dev.warpjar.backend.fake.compute.number.FloatArithmetic;
import dev.warpjar.backend.fake.compute.number.FloatFormat;
import dev.warpjar.backend.fake.compute.number.Rounding;
import dev.warpjar.backend.fake.compute.number.TensorCore;
import java.util.Arrays;

/** The matrix products that an H100 builds from other instructions, which round differently. */
final class EmulatedProducts {
  private EmulatedProducts() {}

  /** The H100 widens fp8 factors to f16, and adds C afterwards with an ordinary addition. */
  static DotProduct ofBytes(Type left, Type right, Type sum) {
    FloatFormat f16 = FloatFormat.F16;
    DotProduct core = new TensorCore(f16, f16, sum.format(), sum.format())::dot;
    DotProduct products = core.inTwoSteps(2);
    FloatArithmetic floats = FloatArithmetic.nearest(sum.format(), false);
    return (a, b, c) -> floats.add(c, products.apply(halves(left, a), halves(right, b), 0));
  }

  private static long[] halves(Type type, long[] factors) {
    return Arrays.stream(factors)
        .map(bits -> FloatFormat.F16.encode(type.format().decode(bits), Rounding.RN))
        .toArray();
  }

  /** The f16 shape m8n8k4 uses no tensor core, but fused additions in f32. */
  static DotProduct ofQuadPairs(Type d, Type c) {
    FloatFormat f16 = FloatFormat.F16;
    boolean addsLast = d == Type.F32;
    return (a, b, addend) -> {
      float z = (float) c.format().decode(addend);
      float sum = addsLast ? 0 : z;
      for (int k = 0; k < a.length; k++) {
        sum = Math.fma((float) f16.decode(a[k]), (float) f16.decode(b[k]), sum);
      }
      return d.format().encode(addsLast ? sum + z : sum, Rounding.RN);
    };
  }
}

package dev.warpjar.algorithms;

import dev.warpjar.DeviceArray;
import dev.warpjar.algorithms.kernels.RandomFills;

/** Launches the kernel of random_fills.cu. */
final class Fills {
  private static final int VALUES_PER_THREAD = 4;

  private Fills() {}

  static void fill(Setting setting, DeviceArray out, Philox random, boolean isNormal) {
    Checks checks = setting.checks(isNormal ? "fillNormal" : "fillUniform").writes("out", out);
    Scalar type = Scalar.of(out);
    if (type == null || (!type.isFloating() && (isNormal || type.bytes < Integer.BYTES))) {
      throw checks.refusal(
          "out is an %s. Give halves, bfloat16s, floats or doubles%s."
              .formatted(out, isNormal ? "" : ", or ints or longs"));
    }
    int words = (type.bytes == 8 ? 2 : 1) * (isNormal ? 2 : 1);
    long n = out.length();
    if (n > 0) {
      setting
          .kernel(RandomFills.AREA, "fillRandom")
          .launch(
              setting.threads(Math.ceilDiv(n, VALUES_PER_THREAD)),
              out,
              n,
              type.bytes,
              type.traits,
              isNormal,
              random.seed,
              random.stream,
              random.position(),
              words);
      random.skip(n * words);
    }
  }
}

package dev.warpjar.cli.doctor;

import dev.warpjar.Device;
import dev.warpjar.DeviceArray;
import dev.warpjar.Launch;
import dev.warpjar.Scope;
import dev.warpjar.blas.Blas;
import dev.warpjar.blas.Matmul;
import dev.warpjar.blas.MatmulRoute;
import dev.warpjar.model.WarpjarException;
import java.util.Arrays;
import java.util.stream.IntStream;

/**
 * Small jobs with known answers. Each says what ran, or throws. The device frees what they make.
 */
final class Proofs {
  private static final int THREADS = 64;

  /**
   * As text, so that the driver's JIT is tried too, in an ISA that every supported driver takes.
   */
  private static final String SQUARES =
      """
      .version 7.0
      .target sm_75
      .address_size 64
      .visible .entry squares(.param .u64 out) {
        .reg .u32 %index, %square;
        .reg .u64 %address;
        ld.param.u64 %address, [out];
        mov.u32 %index, %tid.x;
        mul.lo.u32 %square, %index, %index;
        mad.wide.u32 %address, %index, 4, %address;
        st.u32 [%address], %square;
        ret;
      }
      """;

  private Proofs() {}

  static String launch(Device device) {
    try (DeviceArray.OfInt out = device.zeroedInts(THREADS)) {
      device.loadPtx(SQUARES).kernel("squares").launch(Launch.of(1, THREADS), out);
      if (!Arrays.equals(out.toArray(), IntStream.range(0, THREADS).map(i -> i * i).toArray())) {
        throw new WarpjarException("A kernel ran, but its results are wrong.");
      }
    }
    return THREADS + " threads of a kernel compiled from PTX";
  }

  static String halfMatmul(Device device) {
    try (Scope scope = device.newScope();
        Blas blas = Blas.open(device)) {
      DeviceArray.OfHalf a = scope.allocateHalves(6);
      DeviceArray.OfHalf b = scope.allocateHalves(6);
      DeviceArray.OfHalf c = scope.allocateHalves(4);
      a.copyFrom(new float[] {1, 2, 3, 4, 5, 6});
      b.copyFrom(new float[] {7, 8, 9, 10, 11, 12});
      c.fill(Float.NaN);
      MatmulRoute route = blas.multiply(Matmul.of(2, 2, 3), a, b, c);
      float[] product = c.toArray();
      if (!Arrays.equals(product, new float[] {58, 64, 139, 154})) {
        throw new WarpjarException(
            "The product came out wrong, as %s, by %s".formatted(Arrays.toString(product), route));
      }
      return route.toString();
    }
  }
}

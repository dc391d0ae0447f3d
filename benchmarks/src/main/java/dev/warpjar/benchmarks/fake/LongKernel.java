package dev.warpjar.benchmarks.fake;

import dev.warpjar.Device;
import dev.warpjar.Launch;
import dev.warpjar.fake.FakeBackend;
import java.io.PrintWriter;

/**
 * The time from the text of a very long kernel to its result. As in nvcc's, no register is reused.
 */
final class LongKernel {
  private static final int INSTRUCTIONS_PER_STAGE = 6;
  private static final int STAGES = 2500;

  private LongKernel() {}

  static void time(PrintWriter out) {
    String ptx = text();
    long start = System.nanoTime();
    try (Device device = Device.open(FakeBackend.builder().threads(1).build())) {
      var value = device.upload(new int[] {1});
      long opened = System.nanoTime();
      device.loadPtx(ptx).kernel("stages").launch(Launch.of(1, 1), value);
      int result = value.toArray()[0];
      long end = System.nanoTime();
      if (result != expected()) {
        throw new IllegalStateException("The long kernel gave " + result + ", not " + expected());
      }
      out.printf(
          "start: %d ms to open the fake, then %d ms to parse, link and run %d instructions%n%n",
          (opened - start) / 1_000_000,
          (end - opened) / 1_000_000,
          STAGES * INSTRUCTIONS_PER_STAGE);
    }
  }

  private static String text() {
    StringBuilder ptx =
        new StringBuilder(
            """
            .version 8.0
            .target sm_75
            .address_size 64
            .entry stages(.param .u64 value) {
            .reg .u64 at;
            .reg .u32 a<9999>, b<9999>, c<9999>;
            .reg .pred p<9999>;
            ld.param.u64 at, [value];
            ld.global.u32 a0, [at];
            """);
    for (int stage = 0; stage < STAGES; stage++) {
      ptx.append(
          """
          ld.global.u32 b%1$d, [at];
          mad.lo.s32 c%1$d, a%1$d, 31, b%1$d;
          setp.lt.s32 p%1$d, c%1$d, 0;
          xor.b32 a%2$d, c%1$d, %1$d;
          @p%1$d bra next%1$d;
          st.global.u32 [at], a%2$d;
          next%1$d:
          """
              .formatted(stage, stage + 1));
    }
    return ptx.append("}").toString();
  }

  private static int expected() {
    int stored = 1;
    int carried = 1;
    for (int stage = 0; stage < STAGES; stage++) {
      int mixed = carried * 31 + stored;
      carried = mixed ^ stage;
      stored = mixed < 0 ? stored : carried;
    }
    return stored;
  }
}

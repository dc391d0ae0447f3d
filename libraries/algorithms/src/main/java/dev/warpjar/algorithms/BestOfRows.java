package dev.warpjar.algorithms;

import dev.warpjar.DeviceArray;
import dev.warpjar.Kernel;
import dev.warpjar.Scope;
import dev.warpjar.algorithms.kernels.Best;

/** Launches the kernels of best.cu. */
final class BestOfRows {
  private static final int MOST_KEPT = 1024;
  private static final long MOST_COLUMNS = (1L << 32) - 1;
  private static final int SHORTEST_PART = 8192;
  private static final int BLOCKS_PER_MULTIPROCESSOR = 4;

  private BestOfRows() {}

  static void find(
      Setting setting,
      boolean isGreatest,
      DeviceArray in,
      long columns,
      int k,
      DeviceArray values,
      DeviceArray positions) {
    Checks checks =
        setting
            .checks(isGreatest ? "topK" : "bottomK")
            .reads("in", in)
            .writes("values", values)
            .writes("positions", positions);
    Scalar type = checks.number("in", in, 2);
    long rows = new Segments.Rows(columns).check(checks, in.length());
    if (k < 0 || k > Math.min(columns, MOST_KEPT)) {
      throw checks.refusal(
          "k is %d for rows of %d. Give 0 to %d, or sort for more."
              .formatted(k, columns, Math.min(columns, MOST_KEPT)));
    }
    if (columns > MOST_COLUMNS || rows > Integer.MAX_VALUE) {
      throw checks.refusal(
          "there are %d rows of %d. Slice the input to fewer than 2^31 rows, each shorter than 2^32."
              .formatted(rows, columns));
    }
    checks
        .isLike("values", values, in)
        .has("values", values, rows * k)
        .holdsPositions("positions", positions, columns)
        .has("positions", positions, rows * k);
    if (rows * k == 0) {
      return;
    }
    Kernel kernel = setting.kernel(Best.AREA, "best" + type.bits());
    int traits =
        setting.traitsOf(type) | (isGreatest ? Traits.REVERSED : 0) | Traits.ofPositions(positions);
    long filling = (long) BLOCKS_PER_MULTIPROCESSOR * setting.multiprocessors() / rows;
    int parts = (int) Math.max(1, Math.min(filling, columns / SHORTEST_PART));
    if (parts == 1) {
      kernel.launch(setting.blocks(rows), in, columns, 1, k, traits, null, values, positions);
      return;
    }
    try (Scope scratch = setting.newScratch()) {
      DeviceArray kept = scratch.allocateLongs(rows * parts * k * (type.bytes == 8 ? 2 : 1));
      kernel.launch(setting.blocks(rows * parts), in, columns, parts, k, traits, kept, null, null);
      kernel.launch(
          setting.blocks(rows), null, (long) parts * k, 1, k, traits, kept, values, positions);
    }
  }
}

package dev.warpjar.blas;

import dev.warpjar.Launch;
import dev.warpjar.blas.kernels.Hopper;
import dev.warpjar.model.Dim3;
import java.util.ArrayList;
import java.util.List;

/**
 * How a product is spread over a Hopper GPU.
 *
 * @param cluster the blocks of each
 * @param resident the blocks that run at once in such clusters
 */
record HopperSchedule(HopperTile tile, int cluster, int resident) {
  private static final int MAX_CLUSTER = 8;
  private static final int BYTES_PER_NANO = 4000;

  /** Lists the ways that a device can run. */
  static List<HopperSchedule> all(Hopper kernels) {
    List<HopperSchedule> all = new ArrayList<>();
    for (HopperTile tile : HopperTile.values()) {
      for (int cluster = 1; cluster <= (tile == HopperTile.WIDE ? 2 : MAX_CLUSTER); cluster++) {
        int resident =
            tile.in(kernels)
                .occupancy(tile.threads, tile.sharedBytes, Dim3.of(cluster))
                .blocksPerDevice();
        if (resident > 0) {
          all.add(new HopperSchedule(tile, cluster, resident));
        }
      }
    }
    return List.copyOf(all);
  }

  boolean suits(PlanKey key) {
    // A transposed slab is always 64 wide.
    return (tile.rows >= HopperTile.SLAB || !key.shape.a().transposed())
        && splits() <= steps(key)
        && tiles(key.shape) <= Integer.MAX_VALUE / MAX_CLUSTER;
  }

  /** Estimates the time of the busiest multiprocessor. */
  double nanos(PlanKey key, int multiprocessors) {
    long turns = Math.ceilDiv(tiles(key.shape) * cluster, Math.min(resident, multiprocessors));
    // Alone, a wide block loads half as much again.
    double step = tile == HopperTile.WIDE && cluster == 1 ? 1.02 * tile.stepNanos : tile.stepNanos;
    double multiplying = turns * step * Math.ceilDiv(steps(key), splits());
    double reading =
        ((double) key.shape.a().extent() + key.shape.b().extent())
            * key.input.bytes
            / BYTES_PER_NANO;
    return Math.max(multiplying, reading) + turns * tile.tileNanos * (1 + (splits() - 1) / 4.0);
  }

  int splits() {
    return tile == HopperTile.WIDE ? 1 : cluster;
  }

  private static long steps(PlanKey key) {
    return Math.ceilDiv((long) key.shape.k() * key.input.bytes, HopperTile.STEP_BYTES);
  }

  /** Counts the parts of C that a cluster computes. */
  long tiles(Shape shape) {
    long down = Math.ceilDiv(shape.m(), tile.rows * cluster / splits());
    return down * Math.ceilDiv(shape.n(), tile.columns) * shape.batch();
  }

  Launch launch(Shape shape) {
    long blocks = tiles(shape) * cluster;
    return Launch.of(
            (int) (tile == HopperTile.WIDE ? Math.min(blocks, resident) : blocks), tile.threads)
        .withCluster(Dim3.of(cluster))
        .withSharedBytes(tile.sharedBytes)
        .dependent();
  }
}

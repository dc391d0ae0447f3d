package dev.warpjar.algorithms;

import dev.warpjar.DeviceArray;
import dev.warpjar.Kernel;
import dev.warpjar.Launch;
import dev.warpjar.Scope;
import org.jspecify.annotations.Nullable;

/**
 * Launches a monoid's kernels on checked arrays. The sizes are those of scan.cuh and reduce.cuh.
 */
final class Scans {
  /* The values of enum Task. */
  private static final int INCLUSIVE = 0;
  private static final int EXCLUSIVE = 1;
  private static final int REDUCE = 2;
  private static final int MARK_EMPTY = 3;

  private static final int BYTES_PER_THREAD = 156;
  private static final int BYTES_PER_THREAD_IN_SEGMENTS = 60;
  private static final int REDUCTION_TILE_BYTES = 64 * Setting.THREADS;

  /** One block reads this many tiles in less time than a second launch takes. */
  private static final int TILES_FOR_ONE_BLOCK = 4;

  /** It does not depend on the GPU, so neither do a float sum's bits. */
  private static final int MOST_REDUCING_BLOCKS = 4096;

  private final Setting setting;
  private final Monoid monoid;
  private final Segments segments;
  private final DeviceArray in;
  private final long n;
  private final @Nullable DeviceArray out;
  private final @Nullable DeviceArray positions;
  private final @Nullable DeviceArray offsets;

  Scans(
      Setting setting,
      Monoid monoid,
      Segments segments,
      DeviceArray in,
      @Nullable DeviceArray out,
      @Nullable DeviceArray positions) {
    this.setting = setting;
    this.monoid = monoid;
    this.segments = segments;
    this.in = in;
    this.n = in.length();
    this.out = out;
    this.positions = positions;
    this.offsets = segments instanceof Segments.Offsets ? segments.source() : null;
  }

  void scan(boolean isExclusive) {
    int task = isExclusive ? EXCLUSIVE : INCLUSIVE;
    Kernel scansAll = monoid.scansAll();
    if (n == 0) {
      return;
    }
    try (Scope scratch = setting.newScratch()) {
      if (scansAll != null && segments instanceof Segments.Whole) {
        long tiles = tiles(BYTES_PER_THREAD);
        LookBack states = new LookBack(scratch, tiles, monoid.sumBytes());
        launch(scansAll, setting.blocks(tiles), n, task, states.cleared(setting), null, 0);
      } else {
        inSegments(scratch, task).run();
      }
    }
  }

  void reduce() {
    Kernel reducesAll = monoid.reducesAll();
    if (reducesAll != null && segments instanceof Segments.Whole) {
      reduceAll(reducesAll);
      return;
    }
    try (Scope scratch = setting.newScratch()) {
      Runnable reduction = inSegments(scratch, REDUCE);
      long mayBeEmpty =
          offsets != null
              ? offsets.length() - 1
              : segments instanceof Segments.Whole && n == 0 ? 1 : 0;
      if (mayBeEmpty > 0) {
        launch(
            monoid.ofSegments(),
            setting.threads(mayBeEmpty),
            0,
            MARK_EMPTY,
            null,
            null,
            mayBeEmpty);
      }
      if (n > 0) {
        reduction.run();
      }
    }
  }

  private void reduceAll(Kernel kernel) {
    long tiles = Math.ceilDiv(in.byteSize(), REDUCTION_TILE_BYTES);
    if (tiles <= TILES_FOR_ONE_BLOCK) {
      launch(kernel, setting.blocks(1), n, REDUCE, null, null, 0);
      return;
    }
    long blocks = Math.min(tiles, MOST_REDUCING_BLOCKS);
    try (DeviceArray sums =
        setting.pool().on(setting.stream()).allocateBytes(blocks * monoid.sumBytes())) {
      launch(kernel, setting.blocks(blocks), n, REDUCE, sums, null, 0);
      launch(kernel, setting.blocks(1), 0, REDUCE, sums, null, blocks);
    }
  }

  /** Allocates, and returns what queues the work. */
  private Runnable inSegments(Scope scratch, int task) {
    long tiles = tiles(BYTES_PER_THREAD_IN_SEGMENTS);
    // A sum is carried with a count of heads, and padded to the larger of their alignments.
    LookBack states = new LookBack(scratch, tiles, 2 * Math.max(monoid.sumBytes(), Long.BYTES));
    DeviceArray.OfInt heads = segments.source() == null ? null : Segments.allocateHeads(scratch, n);
    long count =
        segments instanceof Segments.Rows rows
            ? rows.columns()
            : offsets != null ? offsets.length() - 1 : n;
    return () -> {
      if (heads != null) {
        segments.markHeads(setting, n, heads);
      }
      launch(
          monoid.ofSegments(),
          setting.blocks(tiles),
          n,
          task,
          states.cleared(setting),
          heads,
          count);
    };
  }

  /** Allocates for a reduction of segments that are not empty, and returns what queues it. */
  Runnable reductionIn(Scope scratch) {
    return inSegments(scratch, REDUCE);
  }

  private long tiles(int bytesPerThread) {
    return Math.ceilDiv(
        n, Setting.THREADS * ((bytesPerThread / Math.max(monoid.resultBytes(), 4)) | 1));
  }

  private void launch(
      Kernel kernel,
      Launch launch,
      long length,
      int task,
      @Nullable DeviceArray states,
      @Nullable DeviceArray heads,
      long count) {
    int traits =
        monoid.traits()
            | Traits.ofPositions(positions)
            | (offsets instanceof DeviceArray.OfLong ? Traits.LONG_OFFSETS : 0);
    if (monoid.lastArgument() == null) {
      kernel.launch(
          launch, in, out, length, task, traits, states, heads, offsets, count, positions);
    } else {
      kernel.launch(
          launch,
          in,
          out,
          length,
          task,
          traits,
          states,
          heads,
          offsets,
          count,
          positions,
          monoid.lastArgument());
    }
  }
}

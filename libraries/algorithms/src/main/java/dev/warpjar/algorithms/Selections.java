package dev.warpjar.algorithms;

import dev.warpjar.DeviceArray;
import dev.warpjar.Kernel;
import dev.warpjar.Scope;
import dev.warpjar.algorithms.kernels.Moves;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Launches the kernels of select.cuh and moves.cu on checked arrays. */
final class Selections {
  private static final int BYTES_PER_THREAD = 112;

  private final Setting setting;
  private final Kernel kernel;
  private final @Nullable DeviceArray in;
  private final long n;
  private final int bytesHeld;
  private final List<Object> lastArguments;

  /** Takes the size of what a thread holds of each element, and what the kernel takes besides. */
  Selections(
      Setting setting,
      Kernel kernel,
      @Nullable DeviceArray in,
      long n,
      int bytesHeld,
      List<Object> lastArguments) {
    this.setting = setting;
    this.kernel = kernel;
    this.in = in;
    this.n = n;
    this.bytesHeld = bytesHeld;
    this.lastArguments = lastArguments;
  }

  /** Selects by a byte for each element, or by a bit. */
  static Selections byFlags(Setting setting, DeviceArray in, DeviceArray flags, boolean areBits) {
    int bytes = Scalar.bytesOf(in);
    if (Scalar.hasWordsOf(in, 4) || Scalar.hasWordsOf(in, 8)) {
      Kernel kernel = setting.kernel(Moves.AREA, bytes == 4 ? "selectInts" : "selectLongs");
      return new Selections(setting, kernel, in, in.length(), bytes, List.of(flags, areBits));
    }
    return new Selections(
        setting,
        setting.kernel(Moves.AREA, "selectAny"),
        in,
        in.length(),
        0,
        List.of(flags, areBits, bytes));
  }

  static Selections ofPositions(Setting setting, DeviceArray flags, int bytes) {
    return new Selections(
        setting,
        setting.kernel(Moves.AREA, "selectAny"),
        null,
        flags.length(),
        0,
        List.of(flags, false, bytes));
  }

  /** Keeps the first key of each run. With {@code lengths}, it also counts each run. */
  static void ofRuns(
      Setting setting,
      DeviceArray keys,
      DeviceArray out,
      @Nullable DeviceArray lengths,
      DeviceArray.OfLong count) {
    long n = keys.length();
    Segments runs = new Segments.Runs(keys);
    try (Scope scratch = setting.newScratch()) {
      DeviceArray.OfInt heads = Segments.allocateHeads(scratch, n);
      Runnable selection = byFlags(setting, keys, heads, true).prepare(scratch, out, count, false);
      if (lengths != null && n > 0) {
        new Scans(setting, Monoid.count(setting), runs, keys.asBytes().slice(0, n), lengths, null)
            .reductionIn(scratch)
            .run();
      }
      runs.markHeads(setting, n, heads);
      selection.run();
    }
  }

  static void gather(
      Setting setting, DeviceArray in, long length, DeviceArray positions, DeviceArray out) {
    if (out.length() > 0) {
      setting
          .kernel(Moves.AREA, "gather")
          .launch(
              setting.threads(out.length()),
              in,
              length,
              positions,
              positions instanceof DeviceArray.OfLong,
              out,
              out.length(),
              Scalar.bytesOf(out));
    }
  }

  void run(DeviceArray out, DeviceArray.OfLong count, boolean partitions) {
    try (Scope scratch = setting.newScratch()) {
      prepare(scratch, out, count, partitions).run();
    }
  }

  /**
   * Allocates, and returns what queues the work. A partition counts first, to know where the others
   * go.
   */
  private Runnable prepare(
      Scope scratch, DeviceArray out, DeviceArray.OfLong count, boolean partitions) {
    long tiles =
        Math.max(
            1,
            Math.ceilDiv(
                n,
                Setting.THREADS * (BYTES_PER_THREAD / Math.clamp(bytesHeld, 4, BYTES_PER_THREAD))));
    LookBack states = new LookBack(scratch, tiles, Integer.BYTES); // A count takes one word.
    return () -> {
      if (partitions) {
        launch(tiles, null, states, count, false);
      }
      launch(tiles, out, states, count, partitions);
    };
  }

  private void launch(
      long tiles,
      @Nullable DeviceArray out,
      LookBack states,
      DeviceArray count,
      boolean partitions) {
    List<@Nullable Object> arguments = new ArrayList<>();
    Collections.addAll(arguments, in, out, n, states.cleared(setting), count, partitions);
    arguments.addAll(lastArguments);
    kernel.launch(setting.blocks(tiles), arguments.toArray());
  }
}

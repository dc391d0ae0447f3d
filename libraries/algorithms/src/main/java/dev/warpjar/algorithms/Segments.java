package dev.warpjar.algorithms;

import dev.warpjar.Allocator;
import dev.warpjar.DeviceArray;
import dev.warpjar.algorithms.kernels.Moves;
import org.jspecify.annotations.Nullable;

/** How an array is cut into parts that are reduced or scanned each by itself. */
sealed interface Segments {
  /** Checks that they suit an input of this length, and returns how many results they may have. */
  long check(Checks checks, long n);

  /** Returns the array that they are found in, unless they are rows. */
  default @Nullable DeviceArray source() {
    return null;
  }

  /**
   * Queues the setting of a bit for each element that starts one. The bits are whole blocks' worth.
   */
  default void markHeads(Setting setting, long n, DeviceArray.OfInt heads) {}

  /** Allocates those bits. A kernel reads the word after the last element's too. */
  static DeviceArray.OfInt allocateHeads(Allocator scratch, long n) {
    return scratch.allocateInts(
        Math.ceilDiv(n + Long.SIZE, Setting.THREADS) * (Setting.THREADS / Integer.SIZE));
  }

  record Whole() implements Segments {
    @Override
    public long check(Checks checks, long n) {
      return 1;
    }
  }

  record Rows(long columns) implements Segments {
    @Override
    public long check(Checks checks, long n) {
      if (columns < 1 || n % columns != 0) {
        throw checks.refusal(
            "%d elements are no whole number of rows of %d. Give the length of a row, at least 1."
                .formatted(n, columns));
      }
      return n / columns;
    }
  }

  record Offsets(DeviceArray source) implements Segments {
    @Override
    public long check(Checks checks, long n) {
      checks.reads("offsets", source).holdsPositions("offsets", source, 0);
      if (source.length() == 0) {
        throw checks.refusal(
            "offsets is empty. Give each segment's start, and then the last one's end.");
      }
      return source.length() - 1;
    }

    @Override
    public void markHeads(Setting setting, long n, DeviceArray.OfInt heads) {
      heads.fill(0, setting.stream());
      setting
          .kernel(Moves.AREA, "markOffsets")
          .launch(
              setting.threads(source.length()),
              source,
              source instanceof DeviceArray.OfLong,
              source.length(),
              n,
              heads);
    }
  }

  record Runs(DeviceArray source) implements Segments {
    @Override
    public long check(Checks checks, long n) {
      var _ = checks.reads("keys", source).has("keys", source, n).number("keys", source, 1);
      return n;
    }

    @Override
    public void markHeads(Setting setting, long n, DeviceArray.OfInt heads) {
      setting
          .kernel(Moves.AREA, "markRuns")
          .launch(
              setting.threads(heads.length() * Integer.SIZE),
              source,
              n,
              Scalar.bytesOf(source),
              heads);
    }
  }
}

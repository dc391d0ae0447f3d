package dev.warpjar.megakernel;

import dev.warpjar.DeviceStream;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** The size of a megakernel's run, its round limit, and the caller's wishes. Immutable. */
public final class Iteration {
  final long items;
  final int roundLimit;
  final double density;
  final long scratchBudget;
  final @Nullable Strategy strategy;
  final @Nullable DeviceStream stream;
  final PlanCache cache;

  /** The grid that the caller fixed, or 0. */
  final int blocks;

  private Iteration(
      long items,
      int roundLimit,
      double density,
      long scratchBudget,
      @Nullable Strategy strategy,
      int blocks,
      @Nullable DeviceStream stream,
      PlanCache cache) {
    this.items = items;
    this.roundLimit = roundLimit;
    this.density = density;
    this.scratchBudget = scratchBudget;
    this.strategy = strategy;
    this.blocks = blocks;
    this.stream = stream;
    this.cache = cache;
  }

  /**
   * Describes a run on the default stream.
   *
   * @param items how many threads a phase can keep busy, which also sizes {@code per_item} scratch
   * @param roundLimit the number of rounds, or the most if the megakernel has a condition
   * @throws IllegalArgumentException if either is negative
   */
  public static Iteration over(long items, int roundLimit) {
    if (items < 0 || roundLimit < 0) {
      throw new IllegalArgumentException(
          "Cannot run %d rounds over %d items. Give 0 or more of each, and check for overflow."
              .formatted(roundLimit, items));
    }
    return new Iteration(items, roundLimit, 1, Long.MAX_VALUE, null, 0, null, PlanCache.shared());
  }

  /** Returns a copy that runs on this stream. */
  public Iteration on(DeviceStream stream) {
    Objects.requireNonNull(stream, "stream");
    return new Iteration(
        items, roundLimit, density, scratchBudget, strategy, blocks, stream, cache);
  }

  /**
   * Returns a copy which says that a usual round touches only this share of the items. It is a hint
   * for the planner, and 1 by default.
   *
   * @throws IllegalArgumentException unless it is above 0 and at most 1
   */
  public Iteration withDensity(double share) {
    if (!(share > 0 && share <= 1)) {
      throw new IllegalArgumentException(
          "A density of " + share + " is no share of the items. Give more than 0 and at most 1.");
    }
    return new Iteration(items, roundLimit, share, scratchBudget, strategy, blocks, stream, cache);
  }

  /**
   * Returns a copy whose scratch buffers may take this much at a time. What the device and its pool
   * have left is a limit in any case.
   *
   * @throws IllegalArgumentException if it is negative
   */
  public Iteration withScratchBudget(long bytes) {
    if (bytes < 0) {
      throw new IllegalArgumentException(
          "A scratch budget of " + bytes + " bytes is negative. Give 0 or more.");
    }
    return new Iteration(items, roundLimit, density, bytes, strategy, blocks, stream, cache);
  }

  /** Returns a copy that runs in this way, whatever the planner would choose. */
  public Iteration withStrategy(Strategy forced) {
    Objects.requireNonNull(forced, "strategy");
    return new Iteration(items, roundLimit, density, scratchBudget, forced, blocks, stream, cache);
  }

  /**
   * Returns a copy whose phases run on exactly this many blocks. Then a sum that is taken block by
   * block rounds alike in every run and strategy.
   *
   * @throws IllegalArgumentException unless it is from 1 to 1,048,576
   */
  public Iteration withBlocks(int count) {
    // The header numbers a grid's threads in 31 bits.
    if (count < 1 || count > 1 << 20) {
      throw new IllegalArgumentException(
          "A megakernel cannot run on " + count + " blocks. Give 1 to 1048576.");
    }
    return new Iteration(items, roundLimit, density, scratchBudget, strategy, count, stream, cache);
  }

  /** Returns a copy whose plan is kept in this cache instead of {@link PlanCache#shared}. */
  public Iteration withCache(PlanCache own) {
    Objects.requireNonNull(own, "cache");
    return new Iteration(items, roundLimit, density, scratchBudget, strategy, blocks, stream, own);
  }

  /** Tells whether another would be planned in the same way. */
  boolean isPlannedLike(Iteration other) {
    return items == other.items
        && roundLimit == other.roundLimit
        && density == other.density
        && scratchBudget == other.scratchBudget
        && strategy == other.strategy
        && blocks == other.blocks
        && cache.equals(other.cache);
  }

  @Override
  public String toString() {
    return items + " items, at most " + roundLimit + " rounds";
  }
}

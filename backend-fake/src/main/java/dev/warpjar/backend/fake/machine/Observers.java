package dev.warpjar.backend.fake.machine;

import java.util.function.Function;

/** Gives each warp of a launch its observer. */
@FunctionalInterface
public interface Observers {
  Observers NONE = () -> _ -> _ -> Observer.NONE;

  /** Those of one resident cluster. Without clusters, each block is one. */
  interface OfCluster {
    /** Returns what makes the observers of one block's warps. */
    Function<Threads, Observer> forWarpsOf(Block block);
  }

  OfCluster forCluster();

  /** Hears that no thread of the launch runs any more. */
  default void close() {}
}

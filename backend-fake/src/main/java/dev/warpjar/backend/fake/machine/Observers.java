package dev.warpjar.backend.fake.machine;

import java.util.function.Function;

/** Gives each warp of a launch its observer. */
@FunctionalInterface
public interface Observers {
  Observers NONE = _ -> _ -> Observer.NONE;

  /** Returns what makes the observers of one resident block's warps. */
  Function<Threads, Observer> forWarpsOf(Block block);

  /** Hears that no thread of the launch runs any more. */
  default void close() {}
}

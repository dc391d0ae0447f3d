package dev.warpjar.backend.fake.code;

import dev.warpjar.backend.fake.decode.Operation;
import dev.warpjar.backend.fake.program.Line;
import java.util.function.Supplier;

/**
 * A decoded instruction at its place in a program.
 *
 * @param guard the slot of its predicate, or {@link #UNGUARDED}
 * @param guardFlip what turns the lanes whose predicate is true into those that run: 0 or -1
 */
public record Step(
    Operation operation, int guard, int guardFlip, Supplier<DataFlow> lazyFlow, Line line) {
  public static final int UNGUARDED = -1;

  public static Step of(Operation operation, Line line) {
    return new Step(operation, UNGUARDED, 0, () -> DataFlow.NONE, line);
  }

  /** Returns how undefined values pass through, which most kernels never need to know. */
  public DataFlow flow() {
    return lazyFlow.get();
  }
}

package dev.warpjar.backend.fake.compute;

import static java.util.Objects.requireNonNull;

import dev.warpjar.backend.fake.decode.Computation;
import java.io.IOException;
import java.io.InputStream;
import java.lang.invoke.MethodHandles;

/**
 * Gives each {@link LaneFunction} class its own copy of {@link LaneLoop}.
 *
 * <p>HotSpot profiles a call by its place in the bytecode. A loop shared by all instructions would
 * see dozens of functions and make a virtual call for every lane. A copy sees one function and
 * inlines it, so an instruction is written once, for one lane, and still runs as a plain loop.
 */
public final class LaneLoops {
  /** Constructs one copy's instances without reflection. */
  interface Factory {
    Computation create(LaneFunction function, int destination, int a, int b, int c);
  }

  private static final ClassValue<Factory> COPIES =
      new ClassValue<>() {
        @Override
        protected Factory computeValue(Class<?> function) {
          return copy();
        }
      };

  private LaneLoops() {}

  public static Computation create(LaneFunction function, int destination, int a, int b, int c) {
    return COPIES.get(function.getClass()).create(function, destination, a, b, c);
  }

  private static Factory copy() {
    try (InputStream in = LaneLoop.class.getResourceAsStream("LaneLoop.class")) {
      byte[] code = requireNonNull(in, "LaneLoop.class").readAllBytes();
      Class<?> copy = MethodHandles.lookup().defineHiddenClass(code, true).lookupClass();
      return (Factory) copy.getDeclaredConstructors()[0].newInstance(null, 0, 0, 0, 0);
    } catch (IOException | ReflectiveOperationException e) {
      throw new IllegalStateException("the fake device cannot read its own class LaneLoop", e);
    }
  }
}

package dev.warpjar.backend.fake.check.value;

import dev.warpjar.backend.fake.code.DataFlow;
import dev.warpjar.backend.fake.code.DataFlow.Value;
import dev.warpjar.backend.fake.decode.Lanes;
import dev.warpjar.backend.fake.machine.Threads;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/**
 * Finds the bits of a result that depend on undefined ones, by running the instruction with those
 * all clear and all set. So no instruction is described twice. All ones are a NaN in every
 * floating-point type, which reaches each result that depends on it.
 */
final class Trials {
  private static final int MOST_VARIED_APART = 3;

  private final Threads warp;
  private final List<Value> destinations;
  private final Runnable instruction;
  private final List<Varied> varied = new ArrayList<>();

  /** Some values, the bits of each that are undefined, and what they were before the trials. */
  @SuppressWarnings("ArrayRecordComponent") // They are never compared.
  private record Varied(long[] values, long[] undefined, long[] actual) {}

  Trials(Threads warp, List<Value> destinations, Runnable instruction) {
    this.warp = warp;
    this.destinations = destinations;
    this.instruction = instruction;
  }

  /** Varies the undefined bits of a slot, in the array that holds its values. */
  Trials vary(long[] values, Shadows shadows, int slot) {
    long[] undefined = new long[Lanes.COUNT];
    Arrays.setAll(undefined, lane -> shadows.bits(slot, lane));
    varied.add(new Varied(values, undefined, values.clone()));
    return this;
  }

  Trials varySources(DataFlow flow, Shadows shadows) {
    flow.sources().stream()
        .mapToInt(Value::slot)
        .filter(slot -> shadows.lanes(slot) != 0)
        .distinct()
        .forEach(slot -> vary(warp.register(slot), shadows, slot));
    return this;
  }

  /**
   * Returns the bits that changed, by destination and lane.
   *
   * @param apart whether to try the sources in all combinations, and not only all alike
   */
  long[][] changedBits(boolean apart) {
    long[][] actual = results();
    long[][] changed = new long[actual.length][Lanes.COUNT];
    int allSet = apart && varied.size() <= MOST_VARIED_APART ? (1 << varied.size()) - 1 : -1;
    for (int trial = 0; trial <= Math.max(1, allSet); trial++) {
      int set = allSet < 0 ? -trial : trial;
      for (int i = 0; i < varied.size(); i++) {
        Varied source = varied.get(i);
        long fill = -(set >> i & 1);
        Arrays.setAll(
            source.values,
            lane ->
                (source.actual[lane] & ~source.undefined[lane]) | (fill & source.undefined[lane]));
      }
      long[][] results = results();
      for (int i = 0; i < results.length; i++) {
        for (int lane = 0; lane < Lanes.COUNT; lane++) {
          changed[i][lane] |= (results[i][lane] ^ actual[i][lane]) & destinations.get(i).bits();
        }
      }
    }
    varied.forEach(source -> System.arraycopy(source.actual, 0, source.values, 0, Lanes.COUNT));
    return changed;
  }

  /** Returns what the instruction would write, by destination and lane. */
  long[][] results() {
    long[][] before = read();
    instruction.run();
    long[][] results = read();
    for (int i = 0; i < before.length; i++) {
      System.arraycopy(before[i], 0, warp.register(destinations.get(i).slot()), 0, Lanes.COUNT);
    }
    return results;
  }

  private long[][] read() {
    long[][] values = new long[destinations.size()][];
    Arrays.setAll(values, i -> warp.register(destinations.get(i).slot()).clone());
    return values;
  }
}

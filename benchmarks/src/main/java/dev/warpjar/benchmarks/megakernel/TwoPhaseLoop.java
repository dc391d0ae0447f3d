package dev.warpjar.benchmarks.megakernel;

import dev.warpjar.Device;
import dev.warpjar.DeviceArray;
import dev.warpjar.benchmarks.Bench;
import dev.warpjar.benchmarks.Cxx;
import dev.warpjar.benchmarks.Race;
import dev.warpjar.benchmarks.Standings;
import dev.warpjar.benchmarks.Unit;
import dev.warpjar.benchmarks.kernels.Smoothing;
import dev.warpjar.megakernel.Iteration;
import dev.warpjar.megakernel.Plan;
import java.time.Duration;
import java.util.Arrays;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Random;
import java.util.function.LongSupplier;

/** Two stencils that repeat until the device has counted down, at one size. */
final class TwoPhaseLoop implements AutoCloseable {
  static final String HEADING =
      "us a round  C++: host  graph  coop.  tuned  Warpjar   / best  / tuned   host /  plan";

  private static final String ONE_ROUND = "a whole run of one round";
  private static final int ROUNDS = 1000;
  private static final int CHECKED_ROUNDS = 2;
  private static final int TUNING_ROUNDS = 100;
  private static final Unit PER_ROUND = new Unit("us/round", nanos -> nanos / 1e3 / ROUNDS);

  private static final String HOST = "C++ host loop";
  private static final String GRAPH = "C++ while graph";
  private static final String COOPERATIVE = "C++ cooperative";
  private static final String TUNED = "C++ coop., tuned grid";
  private static final String WARPJAR = "Warpjar";

  private final Device gpu;
  private final Smoothing kernels;
  private final float[] start;
  private final DeviceArray.OfFloat a;
  private final DeviceArray.OfFloat b;
  private final DeviceArray.OfInt roundsLeft;
  private final Iteration iteration;
  private final Map<String, LongSupplier> contenders = new LinkedHashMap<>();

  TwoPhaseLoop(Device gpu, Cxx cxx, int size) {
    this.gpu = gpu;
    kernels = Smoothing.load(gpu);
    start = new float[size];
    Random random = new Random(size);
    for (int i = 0; i < size; i++) {
      start[i] = random.nextFloat(1, 2);
    }
    a = gpu.upload(start);
    b = gpu.allocateFloats(size);
    roundsLeft = gpu.allocateInts(1);
    iteration = Iteration.over(size, 10 * ROUNDS);
    cxx.call("prepare", size, a.address(), b.address(), roundsLeft.address());
    cxx.call("tune", TUNING_ROUNDS);
    contenders.put(COOPERATIVE, () -> cxx.call("cooperative"));
    contenders.put(TUNED, () -> cxx.call("tuned_cooperative"));
    contenders.put(GRAPH, () -> cxx.call("while_graph"));
    contenders.put(HOST, () -> cxx.call("host_loop"));
    contenders.put(WARPJAR, this::planAndRun);
  }

  static String title(int size) {
    return "two-phase loop over " + size;
  }

  private long planAndRun() {
    long before = System.nanoTime();
    kernels.smooth(iteration, new Smoothing.Line(start.length, a, b, roundsLeft));
    return System.nanoTime() - before;
  }

  private long time(LongSupplier contender, int rounds) {
    roundsLeft.fill(rounds);
    gpu.synchronize();
    return contender.getAsLong();
  }

  /** Races what a run costs apart from its rounds. Its many turns also warm the JVM up. */
  void raceOneRound(Bench bench) {
    Race race = new Race(ONE_ROUND, Unit.MICROSECONDS, 1);
    for (String name : List.of(COOPERATIVE, WARPJAR)) {
      LongSupplier contender = Objects.requireNonNull(contenders.get(name));
      race.addForeign(name, _ -> time(contender, 1));
    }
    bench.run(race, Duration.ofSeconds(2));
  }

  /** Checks every contender's result, races them, and returns a row under {@link #HEADING}. */
  String race(Bench bench) {
    float[] expected = start;
    for (int phase = 0; phase < 2 * CHECKED_ROUNDS; phase++) {
      expected = relaxed(expected);
    }
    Race race = new Race(title(start.length), PER_ROUND, 1);
    for (var contender : contenders.entrySet()) {
      a.copyFrom(start);
      long _ = time(contender.getValue(), CHECKED_ROUNDS);
      if (!Arrays.equals(a.toArray(), expected)) {
        throw new IllegalStateException(contender.getKey() + " gave a wrong result.");
      }
      race.addForeign(contender.getKey(), _ -> time(contender.getValue(), ROUNDS));
    }
    // A turn lasts up to 60 ms at the largest sizes.
    return row(bench.run(race, Duration.ofMillis(900 + start.length / 4000)));
  }

  private String row(Standings standings) {
    String best =
        List.of(HOST, GRAPH, COOPERATIVE).stream()
            .min(Comparator.comparingDouble(standings::nanos))
            .orElseThrow();
    Plan plan = kernels.smooth().plan(iteration);
    return String.format(
        Locale.ROOT,
        "%10d %10s %6s %6s %6s %8s %8.2f %8.2f %8.2f  %s, %d blocks",
        start.length,
        standings.figure(HOST),
        standings.figure(GRAPH),
        standings.figure(COOPERATIVE),
        standings.figure(TUNED),
        standings.figure(WARPJAR),
        standings.timeRatio(WARPJAR, best),
        standings.timeRatio(WARPJAR, TUNED),
        standings.timeRatio(HOST, WARPJAR),
        plan.strategy(),
        plan.blocks());
  }

  private static float[] relaxed(float[] from) {
    float[] to = new float[from.length];
    for (int i = 0; i < to.length; i++) {
      to[i] = (from[Math.max(i - 1, 0)] + from[i] + from[Math.min(i + 1, to.length - 1)]) / 3;
    }
    return to;
  }

  @Override
  public void close() {
    a.close();
    b.close();
    roundsLeft.close();
  }
}

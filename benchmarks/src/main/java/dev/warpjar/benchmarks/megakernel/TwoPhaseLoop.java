package dev.warpjar.benchmarks.megakernel;

import dev.warpjar.Device;
import dev.warpjar.DeviceArray;
import dev.warpjar.benchmarks.Bench;
import dev.warpjar.benchmarks.Cxx;
import dev.warpjar.benchmarks.Race;
import dev.warpjar.benchmarks.Standings;
import dev.warpjar.benchmarks.Summary;
import dev.warpjar.benchmarks.Target;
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

  static final String ONE_ROUND = "a megakernel run of one round";

  private static final int WARM_UP_RUNS = 20_000;
  private static final int ROUNDS = 1000;
  private static final int CHECKED_ROUNDS = 2;
  private static final int TUNING_ROUNDS = 100;
  private static final Unit PER_ROUND = new Unit("us/round", nanos -> nanos / 1e3 / ROUNDS);

  private static final String HOST = "C++ host loop";
  private static final String GRAPH = "C++ while graph";
  private static final String COOPERATIVE = "C++ cooperative";
  private static final String TUNED = "C++ coop., tuned grid";
  static final String WARPJAR = "Warpjar";
  static final List<String> COLUMNS = List.of(HOST, GRAPH, COOPERATIVE, TUNED, WARPJAR);

  private final Device gpu;
  private final Smoothing kernels;
  private final Random random;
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
    random = new Random(size);
    drawStart();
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

  private void drawStart() {
    for (int i = 0; i < start.length; i++) {
      start[i] = random.nextFloat(1, 2);
    }
  }

  /** Times a short run on new values, and checks its result. */
  private long timeAndCheck(String name, int rounds) {
    drawStart();
    float[] expected = start;
    for (int phase = 0; phase < 2 * rounds; phase++) {
      expected = relaxed(expected);
    }
    a.copyFrom(start);
    long nanos = time(Objects.requireNonNull(contenders.get(name)), rounds);
    if (!Arrays.equals(a.toArray(), expected)) {
      throw new IllegalStateException(name + " gave a wrong result.");
    }
    return nanos;
  }

  /** The long races have too few turns for the JVM to compile a run. */
  void warmUp() {
    for (int i = 0; i < WARM_UP_RUNS; i++) {
      long _ = time(this::planAndRun, 1);
    }
  }

  /** Races what a run costs apart from its rounds. */
  void raceOneRound(Bench bench, Summary table) {
    Race race = new Race(ONE_ROUND, Unit.MICROSECONDS, 1);
    for (String name : List.of(COOPERATIVE, WARPJAR)) {
      race.addForeign(name, _ -> timeAndCheck(name, 1));
    }
    table.add(bench.run(race, Duration.ofMillis(1500)), Target.timeAtMost(1.3, COOPERATIVE));
  }

  /** Checks every contender's result, races them, and returns a row under {@link #HEADING}. */
  String race(Bench bench, Summary table) {
    Race race = new Race(title(start.length), PER_ROUND, 1);
    contenders.forEach(
        (name, contender) -> {
          long _ = timeAndCheck(name, CHECKED_ROUNDS);
          race.addForeign(name, _ -> time(contender, ROUNDS));
        });
    // A turn lasts up to 60 ms at the largest sizes.
    Standings standings = bench.run(race, Duration.ofMillis(900 + start.length / 4000));
    table.add(standings, Target.timeAtMost(1.1, HOST, GRAPH, COOPERATIVE));
    return row(standings);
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

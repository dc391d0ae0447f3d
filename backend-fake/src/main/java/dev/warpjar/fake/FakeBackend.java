package dev.warpjar.fake;

import dev.warpjar.backend.fake.driver.FakeDriver;
import dev.warpjar.backend.fake.driver.InjectedFaults;
import dev.warpjar.backend.fake.machine.Findings;
import dev.warpjar.backend.fake.machine.Settings;
import dev.warpjar.ptx.CudaVersion;
import dev.warpjar.ptx.report.Tally;
import dev.warpjar.spi.Backend;
import dev.warpjar.spi.Probe;
import java.time.Duration;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.OptionalLong;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A simulated GPU that executes PTX. Each instance has its own devices, settings and findings, and
 * holds nothing that needs closing.
 */
public final class FakeBackend implements Backend {
  private final Findings findings = new Findings();
  private final FakeDriver driver;
  private final @Nullable Tally tally;

  /** Creates one H100 with the checks on. */
  public FakeBackend() {
    this(builder());
  }

  private FakeBackend(Builder from) {
    tally = from.counting ? new Tally() : null;
    List<Tally> tallies =
        Stream.concat(Stream.ofNullable(tally), ProcessTally.ifAsked().stream()).toList();
    driver =
        new FakeDriver(
            from.profiles(),
            from.driverVersion,
            new Settings(
                from.checks,
                from.strict,
                from.seed,
                from.timeLimit,
                from.threads,
                from.output,
                tallies),
            new InjectedFaults(from.failedAllocations, from.refusedModules, from.fatalLaunches),
            findings);
  }

  /** Starts from the settings of {@link #FakeBackend()}. */
  public static Builder builder() {
    return new Builder();
  }

  /**
   * Returns the bugs seen so far, oldest first, with one entry for each kind at each instruction.
   * Work runs only while someone waits for it, so synchronize first.
   */
  public List<Finding> findings() {
    return findings.list();
  }

  /**
   * Returns the coverage and memory traffic of the launches that have run, so synchronize first.
   *
   * @throws IllegalStateException unless it was built with {@link Builder#counting}
   */
  public Counts counts() {
    if (tally == null) {
      throw new IllegalStateException(
          "This fake does not count. Build it with counting(true), or use @KernelTest(counting = true).");
    }
    return new Counts(tally.where(_ -> true, _ -> true));
  }

  @Override
  public String name() {
    return "fake";
  }

  @Override
  public int priority() {
    return -100;
  }

  @Override
  public Probe probe() {
    return new Probe.Ready(driver);
  }

  /** Settings. A value out of range throws {@link IllegalArgumentException} at once. */
  public static final class Builder {
    private static final int MAX_COUNT = 1024;

    private final Set<Long> failedAllocations = new HashSet<>();
    private final Set<Long> refusedModules = new HashSet<>();
    private final Set<Long> fatalLaunches = new HashSet<>();
    private DeviceProfile profile = DeviceProfile.H100;
    private int devices = 1;
    private final Map<Integer, DeviceProfile> exceptions = new HashMap<>();
    private boolean checks = true;
    private boolean strict;
    private boolean counting;
    private OptionalLong seed = OptionalLong.empty();
    private Duration timeLimit = Duration.ofMinutes(1);
    private int threads = Runtime.getRuntime().availableProcessors();
    private Consumer<String> output = text -> System.out.print(text);
    private CudaVersion driverVersion = new CudaVersion(13, 9);

    private Builder() {}

    /** Sets the GPU to imitate. */
    public Builder profile(DeviceProfile profile) {
      this.profile = Objects.requireNonNull(profile, "profile");
      return this;
    }

    /** Has one device imitate another GPU than the rest, as in a machine with mixed GPUs. */
    public Builder profile(int ordinal, DeviceProfile profile) {
      exceptions.put(ordinal, Objects.requireNonNull(profile, "profile"));
      return this;
    }

    /** Sets the number of devices, from 1 to 1024. */
    public Builder devices(int count) {
      devices = count(count, "devices");
      return this;
    }

    /**
     * Turns the search for races, missing waits and uninitialised reads on or off. What would stop
     * a GPU, such as an access out of bounds, is found either way.
     */
    public Builder checks(boolean on) {
      checks = on;
      return this;
    }

    /**
     * Also reports what is legal but nearly always wrong: an access that leaves the slice which a
     * kernel was given, and a copy of unwritten elements to the host. It is off by default, and
     * needs the checks.
     */
    public Builder strict(boolean on) {
      strict = on;
      return this;
    }

    /** Interleaves streams, blocks and warps at random on one thread, the same way for a seed. */
    public Builder seed(long seed) {
      this.seed = OptionalLong.of(seed);
      return this;
    }

    /** Sets how long one launch may run, which is a minute by default. */
    public Builder timeLimit(Duration limit) {
      if (!limit.isPositive()) {
        throw new IllegalArgumentException(
            "No kernel can run within " + limit + ". Give a time limit above zero.");
      }
      timeLimit = limit;
      return this;
    }

    /** Sets the most host threads that share a launch, which is one for each core by default. */
    public Builder threads(int count) {
      threads = count(count, "threads");
      return this;
    }

    /**
     * Sends the text of each {@code printf}, one call at a time, elsewhere than standard output.
     */
    public Builder output(Consumer<String> output) {
      this.output = Objects.requireNonNull(output, "output");
      return this;
    }

    /** Imitates a driver that refuses the PTX of later releases. The default takes all of 13. */
    public Builder driverVersion(CudaVersion version) {
      driverVersion = Objects.requireNonNull(version, "version");
      return this;
    }

    /** Makes the nth allocation of device memory, from 1, run out of memory. May be repeated. */
    public Builder failAllocation(long nth) {
      failedAllocations.add(ordinal(nth));
      return this;
    }

    /** Makes the driver refuse the nth module, from 1. May be repeated. */
    public Builder refuseModule(long nth) {
      refusedModules.add(ordinal(nth));
      return this;
    }

    /** Makes the nth launch, from 1, a fatal fault of its device. May be repeated. */
    public Builder loseDeviceAtLaunch(long nth) {
      fatalLaunches.add(ordinal(nth));
      return this;
    }

    /**
     * Counts coverage and memory traffic for {@link FakeBackend#counts}, which slows kernels down.
     */
    public Builder counting(boolean on) {
      counting = on;
      return this;
    }

    /** Creates a backend with devices of its own. */
    public FakeBackend build() {
      if (strict && !checks) {
        throw new IllegalArgumentException(
            "Strict mode needs the checks. Turn them on, or it off.");
      }
      return new FakeBackend(this);
    }

    private List<DeviceProfile> profiles() {
      for (int ordinal : exceptions.keySet()) {
        if (ordinal < 0 || ordinal >= devices) {
          throw new IllegalArgumentException(
              "There is a profile for device %d, but the ordinals are 0 to %d. Ask for more devices."
                  .formatted(ordinal, devices - 1));
        }
      }
      return IntStream.range(0, devices)
          .mapToObj(i -> exceptions.getOrDefault(i, profile))
          .toList();
    }

    private static int count(int count, String what) {
      if (count < 1 || count > MAX_COUNT) {
        throw new IllegalArgumentException(
            "The fake cannot have %d %s. Give 1 to %d.".formatted(count, what, MAX_COUNT));
      }
      return count;
    }

    private static long ordinal(long nth) {
      if (nth < 1) {
        throw new IllegalArgumentException("There is no call number " + nth + ". Count from 1.");
      }
      return nth;
    }
  }
}

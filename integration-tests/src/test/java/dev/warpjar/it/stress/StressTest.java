package dev.warpjar.it.stress;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.warpjar.Backends;
import dev.warpjar.Device;
import dev.warpjar.spi.Backend;
import java.time.Duration;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.function.ToLongFunction;
import org.junit.jupiter.api.Test;

/**
 * Waves of virtual threads allocate, launch, read, close, run out of memory and get interrupted. No
 * result may be wrong, and no kind of memory may grow.
 */
class StressTest {
  private static final int LEAST_WAVES = 3;
  private static final long MB = 1_000_000;

  /** Takes a backend's name and a number of seconds, for a host without Maven. */
  static void main(String[] arguments) throws InterruptedException {
    run(Backends.named(arguments[0]), Duration.ofSeconds(Long.parseLong(arguments[1])));
  }

  @Test
  void survivesAndStaysFlat() throws InterruptedException {
    run(
        Backends.named(System.getProperty("stress.backend", "fake")),
        Duration.ofSeconds(Long.getLong("stress.seconds", 0)));
  }

  private static void run(Backend backend, Duration time) throws InterruptedException {
    Map<Service.Ending, Long> endings = new EnumMap<>(Service.Ending.class);
    List<Footprint> footprints = new ArrayList<>();
    try (Device gpu = Device.open(backend);
        Service service = new Service(gpu)) {
      long end = System.nanoTime() + time.toNanos();
      while (footprints.size() < LEAST_WAVES || System.nanoTime() - end < 0) {
        Wave.run(service, footprints.size())
            .forEach((how, count) -> endings.merge(how, count, Long::sum));
        service.settle();
        footprints.add(Footprint.measure(gpu));
      }
      System.out.printf(
          "%d waves of %d threads on %s: %s%n", footprints.size(), Wave.THREADS, gpu, endings);
    }
    // The first third is warm-up. A leak raises the least footprint, and a passing peak does not.
    int third = footprints.size() / 3;
    Footprint middle = least(footprints.subList(third, 2 * third));
    Footprint last = least(footprints.subList(footprints.size() - third, footprints.size()));
    System.out.printf("middle third: %s%nlast third:   %s%n", middle, last);
    assertEquals(
        EnumSet.allOf(Service.Ending.class), endings.keySet(), "the endings that occurred");
    assertTrue(last.heap() < middle.heap() + MB / 2, "the heap grew");
    assertTrue(last.malloc() < middle.malloc() + 64 * MB, "native memory grew"); // Room for the JIT
    assertTrue(last.device() < middle.device() + 4 * MB, "device memory grew");
  }

  private static Footprint least(List<Footprint> footprints) {
    ToLongFunction<ToLongFunction<Footprint>> least =
        kind -> footprints.stream().mapToLong(kind).min().orElseThrow();
    return new Footprint(
        least.applyAsLong(Footprint::heap),
        least.applyAsLong(Footprint::malloc),
        least.applyAsLong(Footprint::device));
  }
}

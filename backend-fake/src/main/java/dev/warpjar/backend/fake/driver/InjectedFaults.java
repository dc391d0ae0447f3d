package dev.warpjar.backend.fake.driver;

import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;

/** The calls that a test has asked to fail, each counted from 1 over all devices. */
public final class InjectedFaults {
  final Countdown modules;
  final Countdown launches;
  private final Countdown allocations;
  private final Set<Long> justRefusedSizes = ConcurrentHashMap.newKeySet();

  static final class Countdown {
    private final Set<Long> failing;
    private final AtomicLong calls = new AtomicLong();

    private Countdown(Set<Long> failing) {
      this.failing = Set.copyOf(failing);
    }

    /** Counts a call, and tells whether it must fail. */
    boolean failsNext() {
      return failing.contains(calls.incrementAndGet());
    }
  }

  public InjectedFaults(Set<Long> allocations, Set<Long> modules, Set<Long> launches) {
    this.allocations = new Countdown(allocations);
    this.modules = new Countdown(modules);
    this.launches = new Countdown(launches);
  }

  /** The api answers a refusal by reclaiming memory and asking once more, which must fail too. */
  boolean refusesAllocation(long bytes) {
    if (justRefusedSizes.remove(bytes)) {
      return true;
    }
    boolean refused = allocations.failsNext();
    if (refused) {
      justRefusedSizes.add(bytes);
    }
    return refused;
  }
}

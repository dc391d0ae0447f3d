package dev.warpjar.backend.fake.driver;

import dev.warpjar.model.DriverCodes;
import dev.warpjar.model.DriverException;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.concurrent.atomic.AtomicLong;

/** The calls that a test has asked to fail, each counted from 1 over all devices. */
public final class InjectedFaults {
  final Countdown modules;
  final Countdown launches;
  private final Countdown allocations;
  private final List<Request> awaitingRetry = new ArrayList<>();

  /** The sizes that an allocation may have, from its array's to its block's. */
  private record Request(long leastBytes, long mostBytes) {
    boolean overlaps(Request other) {
      return leastBytes <= other.mostBytes && other.leastBytes <= mostBytes;
    }
  }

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

  /**
   * Counts a new block or the reuse of one, and throws if it must fail. The api answers a refusal
   * by reclaiming memory and asking once more, perhaps from another thread. That is not counted,
   * and fails too.
   */
  synchronized void countAllocation(long arrayBytes, long blockBytes, String call) {
    Request request = new Request(arrayBytes, blockBytes);
    Request retried = awaitingRetry.stream().filter(request::overlaps).findFirst().orElse(null);
    if (retried != null) {
      awaitingRetry.remove(retried);
    } else if (allocations.failsNext()) {
      awaitingRetry.add(request);
    } else {
      return;
    }
    throw new DriverException(DriverCodes.OUT_OF_MEMORY, call, "failAllocation asked for it");
  }
}

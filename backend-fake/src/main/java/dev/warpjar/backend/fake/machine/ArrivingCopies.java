package dev.warpjar.backend.fake.machine;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Supplier;

/**
 * The copies whose bytes a block's {@code mbarrier}s count. They land as late as they can: when a
 * thread waits at a barrier that has had all its arrivals.
 */
public final class ArrivingCopies {
  private final Map<Long, List<Copy>> byBarrier = new HashMap<>();
  private final Map<Long, Integer> expecters = new HashMap<>();
  private final Map<Long, String> shortfalls = new HashMap<>();

  /** A copy, and the position of its instruction. */
  public record Copy(int bytes, int position, Runnable landing) {}

  void clear() {
    if (!byBarrier.isEmpty() || !expecters.isEmpty()) {
      byBarrier.clear();
      expecters.clear();
      shortfalls.clear();
    }
  }

  public void add(long barrier, Copy copy) {
    byBarrier.computeIfAbsent(barrier, _ -> new ArrayList<>()).add(copy);
    shortfalls.remove(barrier);
  }

  /** Removes and returns the copies in flight to a barrier. */
  public List<Copy> take(long barrier) {
    return byBarrier.isEmpty()
        ? List.of()
        : Objects.requireNonNullElse(byBarrier.remove(barrier), List.of());
  }

  /** Notes the position of an instruction that makes a barrier expect bytes. */
  public void onExpectation(long barrier, int position) {
    expecters.put(barrier, position);
  }

  /** Returns the last such position in the current phase, or -1. */
  public int expecter(long barrier) {
    return expecters.getOrDefault(barrier, -1);
  }

  /** Keeps what to say if a thread's wait for bytes turns out to be in vain. */
  public void onShortfall(long barrier, Supplier<String> message) {
    shortfalls.computeIfAbsent(barrier, _ -> message.get());
  }

  public void onPhaseEnd(long barrier) {
    if (!expecters.isEmpty()) {
      expecters.remove(barrier);
      shortfalls.remove(barrier);
    }
  }

  /** Describes a wait for bytes that no copy brings. */
  public Optional<String> shortfall() {
    return shortfalls.isEmpty() ? Optional.empty() : shortfalls.values().stream().findFirst();
  }
}

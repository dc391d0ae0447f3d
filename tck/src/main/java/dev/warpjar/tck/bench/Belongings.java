package dev.warpjar.tck.bench;

import dev.warpjar.model.DriverCodes;
import dev.warpjar.model.DriverException;
import java.util.ArrayDeque;
import java.util.Deque;

/** What a rule has taken from the driver, to be given back in reverse. */
final class Belongings {
  private final Deque<Runnable> releases = new ArrayDeque<>();

  synchronized void add(Runnable release) {
    releases.push(release);
  }

  /** Runs every release, and then throws the first failure that is not a device's fault. */
  synchronized void release() {
    Throwable first = null;
    while (!releases.isEmpty()) {
      try {
        releases.pop().run();
      } catch (RuntimeException | AssertionError e) {
        boolean fault = e instanceof DriverException refusal && DriverCodes.isFatal(refusal.code());
        first = first == null && !fault ? e : first;
      }
    }
    if (first != null) {
      throw new AssertionError("Cleaning up after the rule failed: " + first, first);
    }
  }
}

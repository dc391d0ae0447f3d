package dev.warpjar.blas;

import dev.warpjar.Device;
import dev.warpjar.DeviceEvent;
import dev.warpjar.DeviceStream;
import java.util.Arrays;

/** Times a plan's candidates in turns, so that a change of clock speed meets them all. */
final class CandidateRace {
  private static final int ROUNDS = 5;
  private static final long NANOS_PER_TURN = 1_000_000;
  private static final int MAX_CALLS_PER_TURN = 50;

  /** A later candidate must win by more than the noise. */
  private static final double MARGIN = 0.98;

  private CandidateRace() {}

  /** Returns the fastest candidate, given a way to queue the plan's product once. */
  static int fastest(LibraryPlan plan, DeviceStream stream, Runnable product) {
    Device device = stream.device();
    try (DeviceEvent start = device.newTimedEvent();
        DeviceEvent end = device.newTimedEvent()) {
      long[][] nanos = new long[plan.candidates()][ROUNDS];
      int calls = 1;
      for (int round = -1; round < ROUNDS; round++) {
        for (int candidate = 0; candidate < nanos.length; candidate++) {
          plan.choose(candidate);
          product.run();
          stream.record(start);
          for (int i = 0; i < calls; i++) {
            product.run();
          }
          stream.record(end);
          nanos[candidate][Math.max(round, 0)] = end.timeSince(start).toNanos();
        }
        if (round < 0) {
          calls = Math.clamp(NANOS_PER_TURN / Math.max(nanos[0][0], 1), 1, MAX_CALLS_PER_TURN);
        }
      }
      int best = 0;
      for (int candidate = 1; candidate < nanos.length; candidate++) {
        if (median(nanos[candidate]) < MARGIN * median(nanos[best])) {
          best = candidate;
        }
      }
      return best;
    }
  }

  private static long median(long[] values) {
    Arrays.sort(values);
    return values[values.length / 2];
  }
}

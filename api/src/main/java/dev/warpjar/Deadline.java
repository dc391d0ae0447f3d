package dev.warpjar;

import java.time.Duration;
import java.util.concurrent.TimeUnit;

/** Turns a caller's timeout into what a wait counts down. */
final class Deadline {
  private Deadline() {}

  static long nanos(Duration timeout) {
    return Math.max(0, TimeUnit.NANOSECONDS.convert(timeout));
  }
}

package dev.warpjar.benchmarks.runtime;

import static java.lang.foreign.ValueLayout.JAVA_INT;

import java.lang.foreign.MemorySegment;
import java.util.concurrent.ThreadLocalRandom;

/** A contender's copy of some host memory to the device, and its copy of that back again. */
record Copies(MemorySegment host, Runnable up, Runnable down) {
  private static final int MOST_SAMPLES = 1 << 20;

  /** Throws unless values that were never there before make the trip. Above 4 MiB it samples. */
  void verifyRoundTrip(Runnable await, String contender) {
    long count = host.byteSize() / Integer.BYTES;
    long step = Math.ceilDiv(count, MOST_SAMPLES);
    int first = ThreadLocalRandom.current().nextInt(1, 1 << 30);
    for (long i = count - 1; i >= 0; i -= step) {
      host.setAtIndex(JAVA_INT, i, first + (int) i);
    }
    up.run();
    await.run();
    for (long i = count - 1; i >= 0; i -= step) {
      host.setAtIndex(JAVA_INT, i, 0);
    }
    down.run();
    await.run();
    for (long i = count - 1; i >= 0; i -= step) {
      if (host.getAtIndex(JAVA_INT, i) != first + (int) i) {
        throw new IllegalStateException(
            "%s did not copy element %d of %d there and back.".formatted(contender, i, count));
      }
    }
  }
}

package dev.warpjar.benchmarks.request;

import java.util.concurrent.ThreadLocalRandom;

/**
 * Sends requests one after another, and checks every element of every answer. All the inputs change
 * each time, so a stale answer, or another caller's, is wrong. {@code requests.cpp} and {@code
 * request_loop.py} do the same.
 */
final class Caller {
  /** Keeps every sum exact in a float, fused or not. */
  private static final int MASK = (1 << 22) - 1;

  private final Request request;
  private final float[] x;
  private final float[] y;
  private int serial = ThreadLocalRandom.current().nextInt();

  Caller(Request request, int elements) {
    this.request = request;
    this.x = new float[elements];
    this.y = new float[elements];
  }

  /** Sends one, and returns the time that it took, without making its inputs or checking it. */
  long send() {
    int first = ++serial;
    for (int i = 0; i < x.length; i++) {
      x[i] = (first + i) & MASK;
      y[i] = (3 * first + 5 * i) & MASK;
    }
    long start = System.nanoTime();
    float[] answer = request.serve(x, y);
    long nanos = System.nanoTime() - start;
    check(answer);
    return nanos;
  }

  /** Sends several, and returns the sum of their times. */
  long send(int requests) {
    long nanos = 0;
    for (int i = 0; i < requests; i++) {
      nanos += send();
    }
    return nanos;
  }

  private void check(float[] answer) {
    if (answer.length != x.length) {
      throw new IllegalStateException(
          "An answer has %d elements, not %d.".formatted(answer.length, x.length));
    }
    for (int i = 0; i < answer.length; i++) {
      float expected = Request.FACTOR * x[i] + y[i];
      if (answer[i] != expected) {
        throw new IllegalStateException(
            "Element %d of %d came back as %s, not %s."
                .formatted(i, answer.length, answer[i], expected));
      }
    }
  }
}

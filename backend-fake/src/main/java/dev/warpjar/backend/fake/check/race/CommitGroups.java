package dev.warpjar.backend.fake.check.race;

/**
 * The newest groups of asynchronous operations that a thread has committed. Each clock covers the
 * groups before it too.
 */
final class CommitGroups {
  private static final int KEPT = 64;

  private final Clock[] ring = new Clock[KEPT];
  private long count;

  void commit(Clock operations) {
    ring[(int) (count++ % KEPT)] = operations;
  }

  Clock allBut(int newest) {
    return newest >= count
        ? Clock.ZERO
        : ring[(int) ((count - 1 - Math.min(newest, KEPT - 1)) % KEPT)];
  }
}

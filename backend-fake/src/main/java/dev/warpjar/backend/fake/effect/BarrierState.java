package dev.warpjar.backend.fake.effect;

/** The fields of an {@code mbarrier}'s eight bytes, whose layout the ISA leaves open. */
record BarrierState(int phase, int expected, int pending, int transactions) {
  private static final int COUNT_BITS = 20;
  static final int MAX_COUNT = (1 << COUNT_BITS) - 1;

  static BarrierState of(long bits) {
    return new BarrierState(
        (int) (bits >>> 63),
        (int) bits & MAX_COUNT,
        (int) (bits >>> COUNT_BITS) & MAX_COUNT,
        (int) (bits << 1 >> (2 * COUNT_BITS + 1)));
  }

  long bits() {
    long signed = (long) transactions << (2 * COUNT_BITS + 1) >>> 1;
    return (long) phase << 63 | signed | (long) pending << COUNT_BITS | expected;
  }

  /** Counts arrivals and bytes, and starts the next phase when nothing is outstanding. */
  BarrierState after(int arrivals, int dropped, int bytes) {
    int left = expected - dropped;
    return pending == arrivals && transactions + bytes == 0
        ? new BarrierState(phase ^ 1, left, left, 0)
        : new BarrierState(phase, left, pending - arrivals, transactions + bytes);
  }
}

package dev.warpjar.runtime.memory;

import java.util.List;

/** What a pool's arrays and blocks add up to, and the limits. Its pool's lock guards it. */
final class Budget {
  /** A pool may always keep this much, or a sixteenth of a small device. */
  private static final long FREELY_KEPT_BYTES = 256 << 20;

  final long limit;

  private final long freelyKept;

  /** Of the arrays that are open, or that a graph keeps. */
  private long open;

  /** Of the closed arrays that wait for work on several streams. */
  private long closing;

  /** Of all blocks, with or without an array. */
  private long held;

  private long mostUsed;

  Budget(long limit, long deviceBytes) {
    this.limit = limit;
    this.freelyKept = Math.min(FREELY_KEPT_BYTES, deviceBytes / 16);
  }

  long used() {
    return open + closing;
  }

  long held() {
    return held;
  }

  /** Returns false if there is no room until closed arrays have been freed. */
  boolean tryCharge(long bytes) {
    if (bytes > limit - used()) {
      return false;
    }
    open += bytes;
    return true;
  }

  /** Tells whether there would be no room even then. */
  boolean isExceededBy(long bytes) {
    return bytes > limit - open;
  }

  String refusal(long bytes) {
    return "Cannot allocate %d bytes from a pool that uses %d of its budget of %d."
            .formatted(bytes, used(), limit)
        + " Close arrays that are no longer needed, or raise the budget.";
  }

  void refund(long bytes) {
    open -= bytes;
  }

  void beginClosing(long bytes) {
    open -= bytes;
    closing += bytes;
  }

  void endClosing(long bytes) {
    closing -= bytes;
  }

  /**
   * Returns how much to give back before a new block is taken, so that sizes which do not come
   * again cannot pile up. A pool holds at most its budget, and twice the most that it has used.
   */
  long surplusWith(long bytes) {
    long allowed = Math.min(limit, Math.max(freelyKept, 2 * Math.max(mostUsed, used())));
    return held - (allowed - bytes);
  }

  void noteNewBlock(long bytes) {
    held += bytes;
    mostUsed = Math.max(mostUsed, used());
  }

  void noteEvicted(List<Block> blocks) {
    for (Block block : blocks) {
      held -= block.bytes;
    }
  }

  void forgetPeak() {
    mostUsed = 0;
  }
}

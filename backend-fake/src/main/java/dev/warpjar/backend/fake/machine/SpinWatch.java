package dev.warpjar.backend.fake.machine;

/**
 * Tells a loop that waits from one that works. A round waits if it polls the same addresses as the
 * round before, and changes none. Yielding on every atomic would break up converged lanes.
 */
public final class SpinWatch {
  private static final int POLLING_ROUNDS_BEFORE_YIELDING = 256;

  private boolean polled;
  private boolean changed;
  private long signature;
  private long lastSignature;
  private int pollingRounds;

  /** Notes a look at something that another thread may change, such as an address or the time. */
  public void onPoll(long what) {
    polled = true;
    signature = signature * 31 + what;
  }

  /** Notes an atomic that changed memory. */
  public void onChange() {
    changed = true;
  }

  /** Tells whether the lanes that go round a loop should let others run. */
  boolean endRound() {
    if (!polled) {
      return false;
    }
    boolean waits = !changed && signature == lastSignature;
    lastSignature = signature;
    signature = 0;
    polled = changed = false;
    return waits || ++pollingRounds % POLLING_ROUNDS_BEFORE_YIELDING == 0;
  }
}

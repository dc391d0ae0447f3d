package dev.warpjar;

import java.util.concurrent.atomic.AtomicBoolean;

/** A callback that has been added. It ends with its device or stream, so closing it is optional. */
public final class Registration implements AutoCloseable {
  private final Runnable withdrawal;
  private final AtomicBoolean closed = new AtomicBoolean();

  Registration(Runnable withdrawal) {
    this.withdrawal = withdrawal;
  }

  /** Withdraws the callback, unless its event has already happened. It does not wait for it. */
  @Override
  public void close() {
    if (!closed.getAndSet(true)) {
      withdrawal.run();
    }
  }
}

package dev.warpjar.runtime.context;

import java.util.List;
import java.util.concurrent.atomic.AtomicIntegerFieldUpdater;
import org.jspecify.annotations.Nullable;

/**
 * Something of the driver's that a device owns, and {@link Resources} destroys exactly once. It is
 * open, then closed, and is disposed of when it is closed and nothing holds it.
 */
public abstract class Resource {
  private static final int CLOSED = 1;
  private static final int ONE_HOLD = 2;
  private static final AtomicIntegerFieldUpdater<Resource> STATE =
      AtomicIntegerFieldUpdater.newUpdater(Resource.class, "state");

  public final Context context;

  // The links of the owner's list, which it guards. A list of its own costs no hashing.
  @Nullable Resource older;
  @Nullable Resource newer;
  boolean swept;
  List<StackTraceElement> origin = List.of();

  /** The user's handle, if that can be lost, and later the {@link LostHandles.Watch} of it. */
  @Nullable Object handleOrWatch;

  /** The flag and the holds share a word, since every allocation pays for each atomic step. */
  private volatile int state;

  protected Resource(Context context) {
    this.context = context;
  }

  /** Refuses further use. The destruction follows when no graph or queued work needs it. */
  public final void close() {
    int before;
    do {
      before = state;
    } while (!STATE.compareAndSet(this, before, before | CLOSED));
    if ((before & CLOSED) == 0) {
      onClosedOrReleased();
    }
    if (before == 0) {
      disposeInsideGate();
    }
  }

  /** Tells whether {@link #close} has been called, which a closing device does not do. */
  public final boolean isClosedItself() {
    return (state & CLOSED) != 0;
  }

  public final boolean isClosed() {
    return isClosedItself() || context.isClosed();
  }

  /** Keeps the resource, closed or not, until {@link #release}. Returns false if it is closed. */
  public final boolean tryHold() {
    int before;
    do {
      before = state;
    } while ((before & CLOSED) == 0 && !STATE.compareAndSet(this, before, before + ONE_HOLD));
    return (before & CLOSED) == 0;
  }

  /** As {@link #tryHold}, but also succeeds on a closed resource that something still holds. */
  protected final boolean tryHoldUnlessDisposed() {
    int before;
    do {
      before = state;
    } while (before != CLOSED && !STATE.compareAndSet(this, before, before + ONE_HOLD));
    return before != CLOSED;
  }

  /** As {@link #tryHold}, for a caller who knows of another hold. */
  public final void holdAgain() {
    STATE.addAndGet(this, ONE_HOLD);
  }

  public final void release() {
    int after = STATE.addAndGet(this, -ONE_HOLD);
    if ((after & CLOSED) != 0) {
      onClosedOrReleased();
    }
    if (after == CLOSED) {
      disposeInsideGate();
    }
  }

  public final int holds() {
    return state / ONE_HOLD;
  }

  /** Runs when this is closed and after each later release, ahead of any {@link #dispose}. */
  protected void onClosedOrReleased() {}

  private void disposeInsideGate() {
    if (context.tryEnter()) { // Else the device is closing, and destroys it.
      try {
        dispose();
      } finally {
        context.leave();
      }
    }
  }

  /** Has {@link Resources#destroy} called, now or behind the work that uses this. */
  protected void dispose() {
    context.resources.destroy(this);
  }

  /** Says what this is, or returns null if leaving it to the device is no leak. */
  protected @Nullable String description() {
    return null;
  }

  /** Returns the device memory that this holds. */
  public long deviceBytes() {
    return 0;
  }

  /** Gives it back to the driver. No queued work uses it. */
  protected abstract void destroy();
}

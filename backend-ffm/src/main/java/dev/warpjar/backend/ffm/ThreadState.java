package dev.warpjar.backend.ffm;

import static java.lang.foreign.ValueLayout.JAVA_INT;

import dev.warpjar.backend.common.CudaConstants;
import dev.warpjar.backend.common.IdleObjects;
import dev.warpjar.model.DriverException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;

/**
 * The current context and the capture mode, changed for one call and restored by {@link #close}.
 *
 * <p>Both belong to the OS thread, so nothing in between may block: a virtual thread could come
 * back on another carrier.
 */
final class ThreadState implements AutoCloseable {
  /** Enough that two threads' cells share no cache line. */
  private static final int BYTES = 128;

  private final Idle idle;
  private final MemorySegment cells = Arena.ofAuto().allocate(BYTES, Long.BYTES);
  private final long modeCell = cells.address();
  private final long poppedCell = modeCell + Long.BYTES;
  private boolean pushed;
  private boolean relaxed;

  private ThreadState(Idle idle) {
    this.idle = idle;
  }

  /** The states that no call is using, and the driver's functions that change them. */
  static final class Idle extends IdleObjects<ThreadState> {
    private final MemorySegment push;
    private final MemorySegment pop;
    private final MemorySegment exchangeMode;

    Idle(MemorySegment push, MemorySegment pop, MemorySegment exchangeMode) {
      this.push = push;
      this.pop = pop;
      this.exchangeMode = exchangeMode;
    }

    @Override
    protected ThreadState create() {
      return new ThreadState(this);
    }
  }

  /**
   * Readies the thread for the call that {@code purpose} names.
   *
   * @param relax whether to exempt the thread from other libraries' captures
   */
  ThreadState enter(long context, boolean relax, String purpose) {
    if (relax) {
      cells.set(JAVA_INT, 0, CudaConstants.STREAM_CAPTURE_MODE_RELAXED);
    }
    pushed = context != Libcuda.NO_CONTEXT;
    int code = pushed ? (int) Downcall.invoke(idle.push, context) : 0;
    if (code != 0) {
      throw new DriverException(
          code, "cuCtxPushCurrent", "before " + DriverSymbol.documentedName(purpose));
    }
    // It fails only where the driver is unusable, which the call itself will report.
    relaxed = relax && (int) Downcall.invoke(idle.exchangeMode, modeCell) == 0;
    return this;
  }

  /** The codes are dropped: each undoes a step that worked, and must not hide the call's own. */
  @Override
  public void close() {
    if (relaxed) {
      Downcall.invoke(idle.exchangeMode, modeCell);
    }
    if (pushed) {
      Downcall.invoke(idle.pop, poppedCell);
    }
    idle.giveBack(this);
  }
}

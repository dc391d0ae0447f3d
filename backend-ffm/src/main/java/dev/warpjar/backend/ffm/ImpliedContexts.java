package dev.warpjar.backend.ffm;

import static dev.warpjar.backend.ffm.Libcuda.NO_CONTEXT;

import dev.warpjar.model.DriverCodes;
import dev.warpjar.model.DriverException;
import dev.warpjar.ptx.CudaVersion;
import dev.warpjar.spi.KernelLaunch;

/**
 * Launches and stream queries, the calls for which pushing a context costs most.
 *
 * <p>Drivers of CUDA 13 take the context from the stream, whatever is current, but do not promise
 * to. So the first refusal that a context could cause is repeated with one pushed, as are all calls
 * after it. A refused call has done nothing.
 */
final class ImpliedContexts {
  /** Older drivers may too, but have not been tried. */
  private static final int FIRST_MAJOR = 13;

  /** The handles up to {@code CU_STREAM_PER_THREAD} mean a stream of the current context. */
  private static final long LAST_DEFAULT_STREAM = 2;

  private static final int INVALID_CONTEXT = 201;
  private static final int CONTEXT_IS_DESTROYED = 709;

  private final Libcuda cuda;

  /** Not volatile: a thread that misses the change meets the refusal itself. */
  private boolean accepted;

  ImpliedContexts(Libcuda cuda, CudaVersion version) {
    this.cuda = cuda;
    this.accepted = version.major() >= FIRST_MAJOR;
  }

  void launch(long context, long stream, long function, KernelLaunch launch) {
    if (isImpliedBy(stream)) {
      try {
        cuda.launch(NO_CONTEXT, DriverSymbol.LAUNCH_KERNEL, stream, function, launch);
        return;
      } catch (DriverException refusal) {
        fallBackOrThrow(refusal);
      }
    }
    cuda.launch(context, DriverSymbol.LAUNCH_KERNEL, stream, function, launch);
  }

  boolean isStreamDone(long context, long stream) {
    if (isImpliedBy(stream)) {
      try {
        return cuda.poll(NO_CONTEXT, DriverSymbol.STREAM_QUERY, stream);
      } catch (DriverException refusal) {
        fallBackOrThrow(refusal);
      }
    }
    return cuda.poll(context, DriverSymbol.STREAM_QUERY, stream);
  }

  private boolean isImpliedBy(long stream) {
    return accepted && stream > LAST_DEFAULT_STREAM;
  }

  private void fallBackOrThrow(DriverException refusal) {
    int code = refusal.code();
    // No context is current; or another is, which may have been destroyed.
    if (code != INVALID_CONTEXT
        && code != DriverCodes.INVALID_HANDLE
        && code != CONTEXT_IS_DESTROYED) {
      throw refusal;
    }
    accepted = false;
  }
}

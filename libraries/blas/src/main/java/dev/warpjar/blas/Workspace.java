package dev.warpjar.blas;

import dev.warpjar.DeviceArray;
import dev.warpjar.DeviceStream;
import dev.warpjar.StreamLoan;
import org.jspecify.annotations.Nullable;

/** A stream's scratch memory for the libraries. It grows to what its plans have asked for. */
final class Workspace {
  /** What NVIDIA recommends from Hopper on. */
  static final long MAX_BYTES = 32 << 20;

  private @Nullable DeviceArray kept;

  /** Returns enough memory for one call, or null if it needs none. */
  @Nullable DeviceArray take(DeviceStream stream, long bytes) {
    if (bytes == 0) {
      return null;
    }
    if (isRecording(stream)) {
      // A graph may run beside this stream, so it gets memory of its own, and keeps it.
      return stream.device().allocateBytes(bytes);
    }
    if (kept == null || kept.byteSize() < bytes) {
      close();
      kept = stream.device().allocateBytes(Long.highestOneBit(2 * bytes - 1));
    }
    return kept;
  }

  @SuppressWarnings("ReferenceEquality")
  void giveBack(@Nullable DeviceArray taken) {
    if (taken != null && taken != kept) {
      taken.close();
    }
  }

  static boolean isRecording(DeviceStream stream) {
    try (StreamLoan loan = stream.lend()) {
      return loan.isRecording();
    }
  }

  void close() {
    if (kept != null && !kept.isClosed()) {
      kept.close();
    }
    kept = null;
  }
}

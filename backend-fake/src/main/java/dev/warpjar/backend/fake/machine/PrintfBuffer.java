package dev.warpjar.backend.fake.machine;

import java.util.function.Consumer;

/** The room that one launch has for its text. What fits is delivered at once. */
public final class PrintfBuffer {
  // What a GPU stores of a call beside its arguments. It formats the text on the host.
  private static final int RECORD_BYTES = 56;

  private final String kernel;
  private final long capacity;
  private final Consumer<String> output;
  private volatile long used;

  PrintfBuffer(String kernel, long capacity, Consumer<String> output) {
    this.kernel = kernel;
    this.capacity = capacity;
    this.output = output;
  }

  public boolean hasOverflowed() {
    return used > capacity;
  }

  /** Launches never run at the same time, so the output gets one call at a time. */
  public synchronized void print(String text, long argumentBytes) {
    if (hasOverflowed()) {
      return;
    }
    used += RECORD_BYTES + Math.ceilDiv(argumentBytes, Long.BYTES) * Long.BYTES;
    if (hasOverflowed()) {
      Findings.warnOfLimit(
          "Kernel %s prints more than the printf buffer's %d bytes, so text is lost, as on a GPU. Print less, or raise DeviceLimit.PRINTF_BYTES (--printf) before the first launch."
              .formatted(kernel, capacity));
    } else {
      output.accept(text);
    }
  }
}

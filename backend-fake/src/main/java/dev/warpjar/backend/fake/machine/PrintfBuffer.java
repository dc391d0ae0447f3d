package dev.warpjar.backend.fake.machine;

import java.nio.charset.StandardCharsets;
import java.util.function.Consumer;

/** The room that one launch has for its text. What fits is delivered at once. */
public final class PrintfBuffer {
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
  public synchronized void print(String text) {
    if (hasOverflowed()) {
      return;
    }
    used += text.getBytes(StandardCharsets.UTF_8).length;
    if (hasOverflowed()) {
      Findings.warnOfLimit(
          "Kernel %s prints more than the printf buffer's %d bytes, so text is lost, as on a GPU. Print less, or raise DeviceLimit.PRINTF_BYTES (--printf) before the first launch."
              .formatted(kernel, capacity));
    } else {
      output.accept(text);
    }
  }
}

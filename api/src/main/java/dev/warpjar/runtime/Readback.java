package dev.warpjar.runtime;

import static java.lang.foreign.ValueLayout.JAVA_LONG;

/**
 * Eight bytes on their way to the host in a stream's order. A blocking read waits twice, for the
 * work and then for its copy; a loop that reads after every round cannot afford that.
 */
public final class Readback implements AutoCloseable {
  private final WorkQueue queue;
  private final PinnedRange word;
  private boolean pending;

  public Readback(WorkQueue queue) {
    PinnedRange idle = queue.context.idleReadbacks.poll();
    this.queue = queue;
    this.word = idle != null ? idle : PinnedRange.allocate(queue.context, Long.BYTES, false);
  }

  /** Queues the copy, within a loan of the stream that has marked the memory as used. */
  public void queue(long address) {
    Context context = queue.context;
    pending = true;
    queue.submit(
        stream -> {
          word.useOn(queue);
          context.driver.copyToHost(context.handle, stream, address, word.whole(), 0, Long.BYTES);
        });
  }

  /** Returns the bytes, once the caller has waited for the stream. */
  public long value() {
    pending = false;
    return word.segment().get(JAVA_LONG, 0);
  }

  @Override
  public void close() {
    if (pending) {
      word.close();
    } else {
      queue.context.idleReadbacks.push(word);
    }
  }
}

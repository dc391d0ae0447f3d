package dev.warpjar;

import static org.assertj.core.api.Assertions.assertThat;

import com.sun.management.ThreadMXBean;
import dev.warpjar.spi.KernelLaunch;
import java.lang.foreign.MemorySegment;
import java.lang.management.ManagementFactory;
import org.junit.jupiter.api.Test;

/** An inference loop may not allocate. This holds in the interpreter, so it needs no warm-up. */
class GarbageTest {
  private static final int ROUNDS = 2000;

  /** Drops the queued work, since keeping it would be garbage of the test's own. */
  private static final class IdleDriver extends FullDriver {
    @Override
    public synchronized void launch(long c, long stream, long function, KernelLaunch launch) {}

    @Override
    public synchronized void fill(long c, long s, long address, long bits, int size, long count) {}

    @Override
    public synchronized void copyToDevice(
        long c, long s, long to, MemorySegment m, long o, long n) {}

    @Override
    public synchronized void copyToHost(
        long c, long s, long from, MemorySegment m, long o, long n) {}

    @Override
    public synchronized void launchGraph(long context, long stream, long executable) {}

    @Override
    public synchronized void recordEvent(long context, long stream, long event) {}

    @Override
    public synchronized boolean isStreamDone(long context, long stream) {
      return true;
    }

    @Override
    public synchronized boolean isEventDone(long context, long event) {
      return true;
    }

    @Override
    public synchronized void freeToPool(long context, long stream, long address) {
      free(context, address);
    }
  }

  @Test
  void queueingAndWaitingAllocateNothing() {
    try (var f = new Fixture<>(new IdleDriver())) {
      DeviceStream stream = f.gpu.newStream();
      Launch launch = Launch.over(1).withSharedBytes(64).on(stream);
      var array = f.gpu.allocateInts(1);
      PinnedBuffer pinned = f.gpu.allocatePinned(4);
      DeviceEvent event = f.gpu.newEvent();
      DeviceGraph graph = stream.recordGraph(() -> array.fill(1, stream));
      Runnable round =
          () -> {
            array.copyFrom(pinned, stream);
            try (var call = BindingV1.begin(f.store, launch)) {
              call.argument(0).putArray(0, array, 4);
              call.argument(1).putInt(0, 1000);
              call.launch();
            }
            array.fill(2, stream);
            graph.launch();
            try (StreamLoan loan = stream.lend()) {
              long _ = loan.address(array);
            }
            array.copyTo(pinned, stream);
            stream.record(event);
            event.synchronize();
            stream.synchronize();
          };

      long _ = bytesAllocatedBy(round);
      assertThat(bytesAllocatedBy(round) / ROUNDS).isZero();
    }
  }

  private static long bytesAllocatedBy(Runnable round) {
    ThreadMXBean threads = (ThreadMXBean) ManagementFactory.getThreadMXBean();
    long before = threads.getCurrentThreadAllocatedBytes();
    for (int i = 0; i < ROUNDS; i++) {
      round.run();
    }
    return threads.getCurrentThreadAllocatedBytes() - before;
  }
}

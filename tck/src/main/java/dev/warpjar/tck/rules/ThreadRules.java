package dev.warpjar.tck.rules;

import static dev.warpjar.model.FunctionAttribute.NUM_REGISTERS;
import static dev.warpjar.tck.rules.Checks.inParallel;
import static dev.warpjar.tck.rules.Checks.onThread;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.warpjar.DeviceArray;
import dev.warpjar.DeviceStream;
import dev.warpjar.model.DriverException;
import dev.warpjar.model.WaitInterruptedException;
import dev.warpjar.tck.bench.ApiBench;
import dev.warpjar.tck.bench.DriverBench;
import dev.warpjar.tck.bench.Gate;
import dev.warpjar.tck.bench.RawKernel;
import dev.warpjar.tck.bench.Witness;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;

/** Section 10: any thread may make any call. */
public final class ThreadRules {
  private ThreadRules() {}

  @Rule(id = "10.1", title = "What one thread made, another can use")
  public static void platformThreads(DriverBench bench) {
    long value = bench.ints(0);
    bench.append(bench.stream, value, 1);
    onThread(Thread.ofPlatform(), () -> bench.append(bench.stream, value, 2));
    onThread(Thread.ofPlatform(), () -> assertEquals(12, bench.readInt(value)));
    onThread(Thread.ofPlatform(), () -> useEverything(bench));
  }

  @Rule(id = "10.2", title = "Virtual threads can make every call")
  public static void virtualThreads(DriverBench bench) {
    inParallel(Thread.ofVirtual(), 4, _ -> useEverything(bench));
  }

  @Rule(id = "10.3", title = "Calls on different streams may overlap", calls = "launch")
  public static void concurrency(DriverBench bench) {
    int threads = 4;
    int rounds = 100;
    long values = bench.ints(new int[threads * rounds]);
    RawKernel append = bench.probe("append");
    inParallel(
        Thread.ofPlatform(),
        threads,
        thread -> {
          long stream = bench.newStream();
          for (int i = thread; i < threads * rounds; i += threads) {
            append.launch(stream, DriverBench.ONE_THREAD, 1, values + 4L * i, i + 1);
          }
          bench.await(stream);
        });
    assertArrayEquals(
        IntStream.rangeClosed(1, threads * rounds).toArray(),
        bench.readInts(values, threads * rounds));
  }

  @Rule(id = "10.4", title = "A call leaves the thread's current context as it was")
  public static void currentContext(DriverBench bench) {
    Witness witness = bench.subject.requireWitness();
    Runnable calls =
        () -> {
          long context = witness.currentContext();
          useEverything(bench);
          assertEquals(context, witness.currentContext(), "the context after calls that succeeded");
          assertThrows(DriverException.class, () -> bench.allocate(MemoryRules.TOO_MUCH));
          assertEquals(context, witness.currentContext(), "the context after a call that failed");
        };
    onThread(
        Thread.ofPlatform(),
        () -> {
          calls.run();
          witness.setCurrentContext(bench.context);
          calls.run();
          witness.setCurrentContext(0);
          witness.inForeignContext(calls);
        });
  }

  @Rule(id = "10.5", title = "An interrupt neither fails a call nor is lost in one")
  public static void interruptedCalls(DriverBench bench) {
    onThread(
        Thread.ofPlatform(),
        () -> {
          Thread.currentThread().interrupt();
          useEverything(bench);
          assertTrue(Thread.interrupted(), "the thread is still interrupted");
        });
  }

  /** Makes calls of each family, with handles of its own. */
  private static void useEverything(DriverBench shared) {
    try (DriverBench bench = new DriverBench(shared.subject, shared.ordinal)) {
      long value = bench.ints(0);
      long event = bench.newEvent(false);
      bench.driver.fill(bench.context, bench.stream, value, 4, 4, 1);
      bench.append(bench.stream, value, 2);
      bench.driver.recordEvent(bench.context, bench.stream, event);
      bench.awaitEvent(event);
      assertEquals(42, bench.readInt(value));
      assertTrue(bench.probe("append").get(NUM_REGISTERS) > 0);
    }
  }

  @Rule(id = "10.6", title = "An interrupt ends a wait, and the work goes on")
  public static void interruptedWait(ApiBench bench) {
    DeviceArray.OfInt value = bench.ints(4);
    Gate gate = bench.hold(bench.device().defaultStream());
    bench.append(bench.device().defaultStream(), value, 2);
    for (Thread.Builder threads : List.of(Thread.ofPlatform(), Thread.ofVirtual())) {
      onThread(
          threads,
          () -> {
            bench.spy.onUnfinishedPoll(Thread.currentThread()::interrupt);
            assertThrows(WaitInterruptedException.class, value::toArray);
            assertTrue(Thread.currentThread().isInterrupted());
          });
    }
    bench.openWhenAwaited(gate);
    assertArrayEquals(new int[] {42}, value.toArray());
  }

  @Rule(id = "10.7", title = "A waiting virtual thread frees its carrier")
  public static void carriers(ApiBench bench) {
    int waiters = 4 * Runtime.getRuntime().availableProcessors() + 1;
    DeviceStream stream = bench.device().newStream();
    Gate gate = bench.hold(stream);
    AtomicInteger started = new AtomicInteger();
    inParallel(
        Thread.ofVirtual(),
        waiters,
        _ -> {
          // The last one gets a carrier only if those that wait have let go of theirs.
          if (started.incrementAndGet() == waiters) {
            assertFalse(stream.isIdle(), "the waiters kept their carriers until the work ended");
            gate.open();
          }
          stream.synchronize();
        });
  }

  @Rule(id = "10.8", title = "Threads may share a stream and a kernel")
  public static void sharing(ApiBench bench) {
    DeviceStream stream = bench.device().defaultStream();
    for (Thread.Builder threads : List.of(Thread.ofPlatform(), Thread.ofVirtual())) {
      inParallel(
          threads,
          8,
          thread -> {
            try (DeviceArray.OfInt value = bench.ints(thread)) {
              for (int digit = 1; digit <= 6; digit++) {
                bench.append(stream, value, digit);
              }
              assertArrayEquals(new int[] {thread * 1_000_000 + 123_456}, value.toArray());
            }
          });
    }
  }
}

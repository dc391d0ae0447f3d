package dev.warpjar.tck.rules;

import static dev.warpjar.tck.rules.Checks.assertWithin;
import static java.lang.foreign.ValueLayout.JAVA_INT;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertNull;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.warpjar.DeviceArray;
import dev.warpjar.DeviceEvent;
import dev.warpjar.DeviceStream;
import dev.warpjar.PinnedBuffer;
import dev.warpjar.model.DeviceFeature;
import dev.warpjar.spi.MappedMemory;
import dev.warpjar.spi.StreamPriorities;
import dev.warpjar.tck.bench.ApiBench;
import dev.warpjar.tck.bench.DriverBench;
import dev.warpjar.tck.bench.Gate;
import dev.warpjar.tck.bench.RawKernel;
import java.lang.foreign.MemorySegment;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Predicate;

/** Section 14: queued copies, futures, deadlines and priorities. */
public final class AsynchronyRules {
  private AsynchronyRules() {}

  @Rule(
      id = "14.1",
      title = "A priority is 0 or negative, and its stream is an ordinary one",
      calls = "greatestPriority createPriorityStream")
  public static void priorities(DriverBench bench) {
    StreamPriorities priorities = bench.feature(StreamPriorities.class);
    int greatest = priorities.greatestPriority(bench.context);
    assertWithin(-100, 0, greatest, "the greatest priority");
    long urgent = priorities.createPriorityStream(bench.context, greatest);
    bench.atEnd(() -> bench.driver.destroyStream(bench.context, urgent));
    long value = bench.ints(0);
    Gate gate = bench.hold(urgent);
    bench.append(urgent, value, 4);
    bench.append(urgent, value, 2);
    gate.letOthersRun();
    assertFalse(bench.isDone(urgent));
    gate.open();
    bench.await(urgent);
    assertEquals(42, bench.readInt(value));
  }

  @Rule(id = "14.2", title = "An urgency beyond the highest counts as the highest")
  public static void urgency(ApiBench bench) {
    int highest = bench.device().highestUrgency();
    List<Object> asked = new CopyOnWriteArrayList<>();
    bench.spy.replace(
        "createPriorityStream",
        call -> {
          asked.add(call.argument(1));
          return call.proceed();
        });
    DeviceArray.OfInt value = bench.ints(4);
    bench.append(bench.device().newStream(Integer.MAX_VALUE), value, 2);
    assertArrayEquals(new int[] {42}, value.toArray());
    assertEquals(highest == 0 ? List.of() : List.of(-highest), asked);
  }

  @Rule(id = "14.3", title = "Copies with a pinned buffer are queued")
  public static void queuedCopies(ApiBench bench) {
    PinnedBuffer buffer = bench.device().allocatePinned(8);
    buffer.segment().copyFrom(MemorySegment.ofArray(new int[] {4, 0}));
    DeviceArray.OfInt value = bench.ints(0);
    DeviceStream stream = bench.device().newStream();
    Gate gate = bench.hold(stream);
    value.copyFrom(buffer.slice(0, 4), stream);
    bench.append(stream, value, 2);
    value.copyTo(buffer.slice(4, 4), stream);
    assertFalse(stream.isIdle(), "a copy waited");
    bench.openWhenAwaited(gate);
    buffer.synchronize();
    assertArrayEquals(new int[] {4, 42}, buffer.segment().toArray(JAVA_INT));
  }

  @Rule(id = "14.4", title = "A pinned buffer that is closed during a copy is freed behind it")
  public static void closeDuringCopy(ApiBench bench) {
    PinnedBuffer buffer = bench.device().allocatePinned(4);
    MemorySegment segment = buffer.segment().copyFrom(MemorySegment.ofArray(new int[] {42}));
    DeviceArray.OfInt value = bench.ints(0);
    Gate gate = bench.hold(bench.device().defaultStream());
    value.copyFrom(buffer, bench.device().defaultStream());
    buffer.close();
    assertTrue(segment.scope().isAlive(), "it was freed under the copy");
    assertThrows(IllegalStateException.class, buffer::segment);
    gate.open();
    assertArrayEquals(new int[] {42}, value.toArray());
    bench.device().synchronize();
    assertFalse(segment.scope().isAlive(), "it was never freed");
  }

  @Rule(id = "14.5", title = "A future completes with the work before it, and no sooner or later")
  public static void futures(ApiBench bench) {
    DeviceArray.OfInt value = bench.ints(4);
    DeviceStream stream = bench.device().newStream();
    Gate before = bench.hold(stream);
    bench.append(stream, value, 2);
    CompletableFuture<int[]> read = stream.whenDone().thenApply(_ -> value.toArray());
    CompletableFuture<Void> ofEvent;
    try (DeviceEvent event = stream.record()) {
      ofEvent = event.whenDone();
    }
    Gate _ = bench.hold(stream);
    before.letOthersRun();
    assertFalse(read.isDone() || ofEvent.isDone(), "a future completed early");
    before.open();
    bench.raw.await("both futures are complete", () -> read.isDone() && ofEvent.isDone());
    assertArrayEquals(new int[] {42}, read.join());
    assertNull(ofEvent.join());
    assertFalse(stream.isIdle(), "the futures waited for later work");
  }

  @Rule(id = "14.6", title = "Closing a device leaves no future pending")
  public static void futuresAtClose(ApiBench bench) {
    Gate gate = bench.hold(bench.device().defaultStream());
    CompletableFuture<Void> future = bench.device().defaultStream().whenDone();
    bench.openWhenAwaited(gate);
    bench.device().close();
    bench.raw.await("the future is complete", future::isDone);
    assertNull(future.join());
  }

  @Rule(id = "14.7", title = "A wait with a deadline returns false, and the work goes on")
  public static void deadlines(ApiBench bench) {
    DeviceArray.OfInt value = bench.ints(4);
    DeviceStream stream = bench.device().newStream();
    Gate gate = bench.hold(stream);
    bench.append(stream, value, 2);
    List<Predicate<Duration>> waits =
        List.of(stream::synchronize, stream.record()::synchronize, bench.device()::synchronize);
    for (Predicate<Duration> wait : waits) {
      assertFalse(wait.test(Duration.ZERO));
      assertFalse(wait.test(Duration.ofMillis(1)));
    }
    bench.openWhenAwaited(gate);
    waits.forEach(wait -> assertTrue(wait.test(Duration.ofSeconds(Long.MAX_VALUE))));
    assertArrayEquals(new int[] {42}, value.toArray());
  }

  @Rule(id = "14.8", title = "A kernel reads and writes a pinned buffer where it is")
  public static void mappedArray(ApiBench bench) {
    PinnedBuffer buffer = mappable(bench, 4 * Integer.BYTES);
    DeviceArray.OfInt middle = buffer.slice(Integer.BYTES, 2 * Integer.BYTES).asInts();
    buffer.asInts().copyFrom(new int[] {1, 2, 3, 4});
    bench.append(bench.device().newStream(), middle, 7);
    assertArrayEquals(new int[] {27, 37}, middle.toArray());
    assertArrayEquals(new int[] {1, 27, 37, 4}, buffer.segment().toArray(JAVA_INT));
    assertEquals(0, bench.spy.calls("copyToDevice", "copyToHost"), "the driver's copies");
    buffer.close();
    assertTrue(middle.isClosed());
  }

  @Rule(id = "14.9", title = "A flag in a pinned buffer ends a running kernel")
  public static void cancelling(ApiBench bench) {
    PinnedBuffer flag = mappable(bench, Integer.BYTES);
    flag.segment().set(JAVA_INT, 0, 0);
    DeviceStream stream = bench.device().newStream();
    Gate clock = bench.raw.newGate();
    bench.probe("gate").launch(DriverBench.ONE_THREAD.on(stream), flag.asInts());
    clock.letOthersRun();
    boolean endedEarly = stream.isIdle();
    flag.segment().set(JAVA_INT, 0, 1);
    assertFalse(endedEarly, "the kernel ended before the flag was set");
    assertTrue(stream.synchronize(Duration.ofSeconds(5)), "the kernel missed the flag");
  }

  private static PinnedBuffer mappable(ApiBench bench, long bytes) {
    assumeTrue(
        bench.device().caps().supports(DeviceFeature.MAPPED_MEMORY),
        "the driver has no MappedMemory");
    return bench.device().allocatePinned(bytes);
  }

  @Rule(
      id = "14.10",
      title = "A mapped address is the pinned memory itself",
      calls = "deviceAddress")
  public static void mapped(DriverBench bench) {
    MappedMemory mapping = bench.feature(MappedMemory.class);
    MemorySegment pinned = bench.pinned(12).copyFrom(MemorySegment.ofArray(new int[] {0, 4, 0}));
    long address = mapping.deviceAddress(bench.context, pinned);
    assertEquals(0, address % 256, "an address modulo 256");
    RawKernel gate = bench.probe("gate");
    RawKernel _ = bench.probe("append");
    long between = bench.ints(0);
    Gate others = bench.newGate();
    gate.launch(bench.stream, DriverBench.ONE_THREAD, address);
    try {
      bench.append(bench.stream, address + 4, 2);
      bench.driver.copyOnDevice(bench.context, bench.stream, between, address + 4, 4);
      bench.driver.copyOnDevice(bench.context, bench.stream, address + 8, between, 4);
      bench.driver.fill(bench.context, bench.stream, address + 4, 7, Integer.BYTES, 1);
      others.letOthersRun();
      assertFalse(bench.isDone(bench.stream), "a kernel that waits for the host has ended");
    } finally {
      pinned.set(JAVA_INT, 0, 1);
    }
    bench.await(bench.stream);
    assertArrayEquals(new int[] {1, 7, 42}, pinned.toArray(JAVA_INT), "what the host sees");
  }
}

package dev.warpjar.tck.rules;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.warpjar.DeviceArray;
import dev.warpjar.DeviceStream;
import dev.warpjar.Kernel;
import dev.warpjar.Launch;
import dev.warpjar.tck.bench.ApiBench;
import dev.warpjar.tck.bench.DriverBench;
import dev.warpjar.tck.bench.Gate;
import dev.warpjar.tck.bench.Transfers;
import java.lang.foreign.MemorySegment;

/** Section 8: what runs when. */
public final class OrderRules {
  private OrderRules() {}

  @Rule(id = "8.1", title = "Kernels on one stream run in order", calls = "launch")
  public static void kernelOrder(DriverBench bench) {
    long value = bench.ints(0);
    Gate gate = bench.hold(bench.stream);
    for (int digit = 1; digit <= 9; digit++) {
      bench.append(bench.stream, value, digit);
    }
    gate.open();
    assertEquals(123_456_789, bench.readInt(value));
    bench.afresh(Transfers.launches(bench), Turn::assertKeptInStream);
  }

  @Rule(
      id = "8.2",
      title = "Copies and fills wait their turn",
      calls = "copyToDevice copyToHost copyOnDevice fill")
  public static void copyOrder(DriverBench bench) {
    bench.afresh(Transfers.directAndCaptured(bench), Turn::assertKeptInStream);

    long first = bench.ints(9);
    long second = bench.ints(9);
    MemorySegment pinned = bench.pinned(4).fill((byte) 0);
    long stream = bench.stream;
    Gate gate = bench.hold(stream);
    bench.append(stream, first, 9);
    bench.driver.fill(bench.context, stream, first, 1, 4, 1);
    bench.append(stream, first, 2);
    bench.driver.copyOnDevice(bench.context, stream, second, first, 4);
    bench.append(stream, second, 3);
    bench.driver.copyToHost(bench.context, stream, second, pinned, 0, 4);
    bench.driver.copyToDevice(bench.context, stream, first, pinned, 0, 4);
    bench.append(stream, first, 4);
    assertFalse(bench.isDone(stream), "the stream is done, so queueing waited for it");
    gate.open();
    assertEquals(1234, bench.readInt(first));
  }

  @Rule(
      id = "8.3",
      title = "A stream is done only when all its work has ended",
      calls = "isStreamDone")
  public static void query(DriverBench bench) {
    long stream = bench.newStream();
    assertTrue(bench.isDone(stream), "a new stream is done");
    Gate gate = bench.hold(stream);
    gate.letOthersRun();
    assertFalse(bench.isDone(stream), "a stream is done while its kernel runs");
    gate.open();
    bench.await(stream);
    assertTrue(bench.isDone(stream), "it stays done");
  }

  @Rule(id = "8.4", title = "A busy stream does not hold up another", calls = "createStream")
  public static void independence(DriverBench bench) {
    long value = bench.ints(4);
    long held = bench.newStream();
    Gate _ = bench.hold(held);
    bench.append(bench.stream, value, 2);
    assertEquals(42, bench.readInt(value));
    assertFalse(bench.isDone(held), "the other stream had to end first");
  }

  @Rule(id = "8.5", title = "Work goes to the default stream unless it names another")
  public static void defaultStream(ApiBench bench) {
    DeviceArray.OfInt held = bench.ints(4);
    DeviceArray.OfInt free = bench.ints(5);
    DeviceStream other = bench.device().newStream();
    Gate gate = bench.hold(bench.device().defaultStream());
    bench.probe("append").launch(Launch.over(1), 1, held, 2);
    bench.append(other, free, 3);
    other.synchronize();
    assertFalse(bench.device().defaultStream().isIdle());
    bench.openWhenAwaited(gate);
    assertArrayEquals(new int[] {42}, held.toArray());
    assertTrue(gate.isOpen(), "the launch was not behind the default stream's work");
  }

  @Rule(id = "8.6", title = "A read waits for every stream that used the array")
  public static void readWaits(ApiBench bench) {
    DeviceArray.OfInt values = bench.ints(1, 2);
    DeviceStream slow = bench.device().newStream();
    Gate gate = bench.hold(slow);
    bench.append(slow, values.slice(0, 1), 3);
    bench.append(bench.device().newStream(), values.slice(1, 1), 4);
    bench.openWhenAwaited(gate);
    assertArrayEquals(new int[] {13, 24}, values.toArray());
  }

  @Rule(id = "8.7", title = "A read does not wait for streams that did not use the array")
  public static void readIsNarrow(ApiBench bench) {
    DeviceArray.OfInt values = bench.ints(4);
    Gate _ = bench.hold(bench.device().defaultStream());
    bench.append(bench.device().newStream(), values, 2);
    assertArrayEquals(new int[] {42}, values.toArray());
    assertFalse(bench.device().defaultStream().isIdle(), "the read waited for the default stream");
  }

  @Rule(id = "8.8", title = "Device.synchronize waits for its own streams, and no others")
  public static void synchronize(ApiBench bench) {
    DeviceStream stream = bench.device().newStream();
    Gate own = bench.hold(stream);
    long anotherLibrarys = bench.raw.newStream();
    Gate _ = bench.raw.hold(anotherLibrarys);
    bench.openWhenAwaited(own);
    bench.device().synchronize();
    assertTrue(own.isOpen() && stream.isIdle());
    assertFalse(bench.raw.isDone(anotherLibrarys));
  }

  @Rule(id = "8.9", title = "An upload reaches every stream, and none waits for another's kernels")
  public static void uploadOnTwoStreams(ApiBench bench) {
    DeviceStream first = bench.device().newStream();
    DeviceStream second = bench.device().newStream();
    for (boolean busyBefore : new boolean[] {false, true}) {
      Kernel gateKernel = bench.probe("gate");
      Gate gate = bench.raw.newGate();
      DeviceArray.OfInt values = bench.ints(1, 2);
      DeviceArray.OfInt copy = bench.ints(0);
      if (!busyBefore) {
        bench.append(first, values.slice(0, 1), 3);
      }
      gateKernel.launch(DriverBench.ONE_THREAD.on(first), gate.flag());
      bench.append(first, values.slice(0, 1), 4);
      values.slice(1, 1).copyTo(copy, second);
      assertArrayEquals(new int[] {2}, copy.toArray());
      assertFalse(first.isIdle(), "the second stream waited for the first");
      gate.open();
      assertArrayEquals(new int[] {busyBefore ? 14 : 134, 2}, values.toArray());
    }
  }
}

package dev.warpjar.tck.rules;

import static dev.warpjar.model.DriverCodes.INVALID_HANDLE;
import static dev.warpjar.tck.rules.Checks.assertRefused;
import static dev.warpjar.tck.rules.Checks.assertWithin;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.warpjar.DeviceArray;
import dev.warpjar.DeviceEvent;
import dev.warpjar.DeviceStream;
import dev.warpjar.tck.bench.ApiBench;
import dev.warpjar.tck.bench.DriverBench;
import dev.warpjar.tck.bench.Gate;
import dev.warpjar.tck.bench.Transfers;
import java.util.ArrayList;
import java.util.List;
import java.util.function.LongConsumer;

/** Section 9: points in a stream, waits on them and the time between them. */
public final class EventRules {
  private EventRules() {}

  @Rule(
      id = "9.1",
      title = "An event that was never recorded is done",
      calls = "isEventDone waitForEvent")
  public static void neverRecorded(DriverBench bench) {
    long event = bench.newEvent(false);
    assertTrue(bench.driver.isEventDone(bench.context, event));
    bench.driver.waitForEvent(bench.context, bench.stream, event);
    bench.await(bench.stream);
  }

  @Rule(
      id = "9.2",
      title = "An event is not done before the work ahead of it",
      calls = "recordEvent isEventDone")
  public static void earlierWork(DriverBench bench) {
    long event = bench.newEvent(false);
    Gate gate = bench.hold(bench.stream);
    bench.driver.recordEvent(bench.context, bench.stream, event);
    gate.letOthersRun();
    assertFalse(bench.driver.isEventDone(bench.context, event));
    gate.open();
    bench.awaitEvent(event);
  }

  @Rule(
      id = "9.3",
      title = "An event does not wait for the work behind it",
      calls = "recordEvent isEventDone")
  public static void laterWork(DriverBench bench) {
    long event = bench.newEvent(false);
    long stream = bench.newStream();
    Gate before = bench.hold(stream);
    bench.driver.recordEvent(bench.context, stream, event);
    Gate _ = bench.hold(stream);
    before.open();
    bench.awaitEvent(event);
    assertFalse(bench.isDone(stream), "the later work had to end first");
  }

  @Rule(
      id = "9.4",
      title = "A stream that waits for an event runs after its work",
      calls = "recordEvent waitForEvent")
  public static void waiting(DriverBench bench) {
    assertWaitHolds(bench, bench.newEvent(false), _ -> {});
  }

  @Rule(
      id = "9.5",
      title = "Recording an event again does not change an earlier wait",
      calls = "recordEvent waitForEvent")
  public static void recordedAgain(DriverBench bench) {
    long idle = bench.newStream();
    assertWaitHolds(
        bench,
        bench.newEvent(false),
        event -> {
          bench.driver.recordEvent(bench.context, idle, event);
          bench.awaitEvent(event);
        });
  }

  @Rule(
      id = "9.6",
      title = "Destroying an event does not end a wait for it",
      calls = "destroyEvent waitForEvent")
  public static void destroyed(DriverBench bench) {
    assertWaitHolds(
        bench,
        bench.driver.createEvent(bench.context, false),
        event -> bench.driver.destroyEvent(bench.context, event));
  }

  private static void assertWaitHolds(DriverBench bench, long event, LongConsumer meanwhile) {
    long value = bench.ints(0);
    long producer = bench.newStream();
    Gate gate = bench.hold(producer);
    bench.append(producer, value, 1);
    bench.driver.recordEvent(bench.context, producer, event);
    bench.driver.waitForEvent(bench.context, bench.stream, event);
    bench.append(bench.stream, value, 2);
    meanwhile.accept(event);
    gate.letOthersRun();
    assertFalse(bench.isDone(bench.stream), "the stream did not wait");
    gate.open();
    assertEquals(12, bench.readInt(value));
  }

  @Rule(
      id = "9.7",
      title = "Elapsed time is in milliseconds, from start to end",
      calls = "createEvent recordEvent elapsedMillis")
  public static void elapsed(DriverBench bench) {
    long start = bench.newEvent(true);
    long end = bench.newEvent(true);
    long stream = bench.newStream();
    long before = System.nanoTime();
    bench.driver.recordEvent(bench.context, stream, start);
    bench.awaitEvent(start);
    Gate gate = bench.hold(stream);
    bench.driver.recordEvent(bench.context, stream, end);
    long held = System.nanoTime();
    gate.letOthersRun();
    long least = System.nanoTime() - held;
    gate.open();
    bench.awaitEvent(end);
    long most = System.nanoTime() - before;
    // The host's clock brackets the device's. Their rates may differ, but not by a factor of 2.
    long nanos = (long) (bench.driver.elapsedMillis(bench.context, start, end) * 1e6);
    assertWithin(least / 2, most * 2, nanos, "the time in nanoseconds");
  }

  @Rule(id = "9.8", title = "An untimed event has no time", calls = "createEvent elapsedMillis")
  public static void untimed(DriverBench bench) {
    long timed = bench.newEvent(true);
    long untimed = bench.newEvent(false);
    bench.driver.recordEvent(bench.context, bench.stream, timed);
    bench.driver.recordEvent(bench.context, bench.stream, untimed);
    bench.await(bench.stream);
    assertRefused(() -> bench.driver.elapsedMillis(bench.context, timed, untimed), INVALID_HANDLE);
  }

  @Rule(id = "9.9", title = "Events order streams without making the host wait")
  public static void ordering(ApiBench bench) {
    DeviceArray.OfInt value = bench.ints(0);
    DeviceStream producer = bench.device().newStream();
    DeviceStream consumer = bench.device().newStream();
    Gate gate = bench.hold(producer);
    bench.append(producer, value, 1);
    try (DeviceEvent produced = producer.record()) {
      consumer.waitFor(produced);
      assertFalse(produced.isDone());
    }
    bench.append(consumer, value, 2);
    bench.openWhenAwaited(gate);
    assertArrayEquals(new int[] {12}, value.toArray());
  }

  @Rule(id = "9.10", title = "timeSince waits for two timed events that were recorded")
  public static void timeSince(ApiBench bench) {
    DeviceStream stream = bench.device().defaultStream();
    DeviceEvent start = bench.device().newTimedEvent();
    DeviceEvent end = bench.device().newTimedEvent();
    stream.record(start);
    assertThrows(IllegalStateException.class, () -> end.timeSince(start));
    assertThrows(IllegalStateException.class, () -> stream.record().timeSince(start));
    Gate gate = bench.hold(stream);
    stream.record(end);
    bench.openWhenAwaited(gate);
    assertTrue(end.timeSince(start).isPositive());
    assertTrue(gate.isOpen());
  }

  @Rule(id = "9.11", title = "Waits and events order every kind of work")
  public static void everyKind(DriverBench bench) {
    bench.afresh(Transfers.all(bench), Turn::assertKeptByEvents);
  }

  @Rule(
      id = "9.12",
      title = "An event passes on what its stream waits for",
      calls = "waitForEvent recordEvent isEventDone isStreamDone")
  public static void passedOn(DriverBench bench) {
    long first = bench.newEvent(false);
    long second = bench.newEvent(false);
    long held = bench.newStream();
    Gate gate = bench.hold(held);
    bench.driver.recordEvent(bench.context, held, first);
    bench.driver.waitForEvent(bench.context, bench.stream, first);
    gate.letOthersRun();
    assertFalse(bench.isDone(bench.stream), "a stream that only waits is done");
    bench.driver.recordEvent(bench.context, bench.stream, second);
    gate.letOthersRun();
    assertFalse(bench.driver.isEventDone(bench.context, second), "the event behind a wait is done");
    gate.open();
    bench.await(bench.stream);
    assertTrue(
        bench.driver.isEventDone(bench.context, second),
        "the event of a stream that is done is done");
  }

  @Rule(id = "9.13", title = "Elapsed time has fractions of a millisecond", calls = "elapsedMillis")
  public static void fractions(DriverBench bench) {
    long start = bench.newEvent(true);
    long end = bench.newEvent(true);
    long value = bench.ints(0);
    List<Float> times = new ArrayList<>();
    for (int i = 0; i < 8; i++) {
      bench.driver.recordEvent(bench.context, bench.stream, start);
      bench.append(bench.stream, value, 0);
      bench.driver.recordEvent(bench.context, bench.stream, end);
      bench.awaitEvent(end);
      times.add(bench.driver.elapsedMillis(bench.context, start, end));
    }
    assertTrue(
        times.stream().anyMatch(time -> time % 1 != 0),
        "expected a fraction, but kernels took whole milliseconds: " + times);
  }
}

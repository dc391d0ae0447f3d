package dev.warpjar.tck.rules;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;

import dev.warpjar.tck.bench.DriverBench;
import dev.warpjar.tck.bench.Gate;
import dev.warpjar.tck.bench.Place;
import dev.warpjar.tck.bench.RawKernel;
import dev.warpjar.tck.bench.Transfer;
import java.util.HexFormat;
import java.util.function.LongConsumer;

/**
 * Shows that a transfer runs after the work before it, and before the work after it. Kernels on
 * either side of it change its source and look at its destination.
 */
final class Turn {
  private static final int BYTES = Long.BYTES;

  private final DriverBench bench;
  private final Transfer transfer;
  private final RawKernel relay;
  private final Place source;
  private final Place destination;

  // The value that the transfer should move, and the one that lies there too early or too late.
  private final Place.OnDevice right;
  private final Place.OnDevice wrong;
  private final Place.OnDevice seenBefore;
  private final Place.OnDevice seenAfter;

  private Turn(DriverBench bench, Transfer transfer) {
    this.bench = bench;
    this.transfer = transfer;
    relay = bench.probe("relay");
    right = new Place.OnDevice(bench, bench.ints(0x04030201, 0x08070605));
    wrong = new Place.OnDevice(bench, bench.ints(-1, -1));
    seenBefore = new Place.OnDevice(bench, bench.ints(-2, -2));
    seenAfter = new Place.OnDevice(bench, bench.ints(-2, -2));
    source = transfer.from().allocate(bench, BYTES);
    source.write((transfer.from() == Transfer.Side.PATTERN ? right : wrong).read(BYTES));
    destination = transfer.to().allocate(bench, BYTES);
    destination.write(new byte[BYTES]);
  }

  /** Tests a transfer among the work of its own stream. */
  static void assertKeptInStream(DriverBench bench, Transfer transfer) {
    long stream = bench.newStream();
    new Turn(bench, transfer).check(stream, stream, stream);
  }

  /** Tests a transfer that has nothing on its stream but a wait before it and an event after it. */
  static void assertKeptByEvents(DriverBench bench, Transfer transfer) {
    new Turn(bench, transfer).check(bench.newStream(), bench.newStream(), bench.stream);
  }

  private void check(long earlier, long own, long later) {
    byte[] value = right.read(BYTES);
    long event = bench.newEvent(false);
    LongConsumer queue = transfer.prepare(bench, source, destination, BYTES);
    Gate gate = bench.hold(earlier);
    relay(earlier, destination, seenBefore);
    relay(earlier, right, source);
    order(earlier, event, own);
    queue.accept(own);
    order(own, event, later);
    relay(later, destination, seenAfter);
    relay(later, wrong, source);

    gate.letOthersRun();
    assertFalse(bench.isDone(own), "the stream is done while the work before the call is held");
    if (source instanceof Place.OnHost) {
      source.write(value);
    }
    if (destination instanceof Place.OnHost) {
      assertHolds(new byte[BYTES], destination, "while the work before the call is held");
    }
    gate.open();
    bench.await(later);
    if (destination instanceof Place.OnDevice) {
      assertHolds(new byte[BYTES], seenBefore, "as the work before the call saw it");
      assertHolds(transfer.resultOf(value), seenAfter, "as the work after the call saw it");
    }
    assertHolds(transfer.resultOf(value), destination, "once the work after the call has ended");
  }

  private static void assertHolds(byte[] expected, Place place, String when) {
    HexFormat hex = HexFormat.of();
    assertEquals(
        hex.formatHex(expected), hex.formatHex(place.read(BYTES)), "the destination " + when);
  }

  /** Does nothing for a place on the host, which the rule reads or writes itself. */
  private void relay(long stream, Place from, Place to) {
    if (from instanceof Place.OnDevice read && to instanceof Place.OnDevice written) {
      relay.launch(stream, DriverBench.ONE_THREAD, read.address(), written.address());
    }
  }

  private void order(long first, long event, long then) {
    if (first != then) {
      bench.driver.recordEvent(bench.context, first, event);
      bench.driver.waitForEvent(bench.context, then, event);
    }
  }
}

package dev.warpjar.tck.rules;

import static java.lang.foreign.ValueLayout.JAVA_INT;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;

import dev.warpjar.Device;
import dev.warpjar.DeviceArray;
import dev.warpjar.DeviceOptions;
import dev.warpjar.DeviceRows;
import dev.warpjar.spi.PeerCopies;
import dev.warpjar.spi.RowCopies;
import dev.warpjar.spi.RowCopies.Shape;
import dev.warpjar.tck.bench.ApiBench;
import dev.warpjar.tck.bench.DriverBench;
import dev.warpjar.tck.bench.Gate;
import java.lang.foreign.MemorySegment;
import java.util.function.Consumer;

/** Section 16: copies of rows, and between devices. */
public final class CopyRules {
  private CopyRules() {}

  @Rule(
      id = "16.1",
      title = "A copy of rows keeps each side's pitch, and waits its turn",
      calls = "copyRowsToDevice copyRowsToHost copyRowsOnDevice")
  public static void rows(DriverBench bench) {
    RowCopies copies = bench.feature(RowCopies.class);
    MemorySegment pinned = bench.pinned(32);
    pinned.copyFrom(MemorySegment.ofArray(new int[] {9, 1, 2, 9, 3, 4, 9, 9}));
    long wide = bench.ints(new int[8]);
    long tight = bench.ints(new int[4]);
    Gate gate = bench.hold(bench.stream);
    bench.driver.fill(bench.context, bench.stream, wide, 7, 4, 8);
    copies.copyRowsToDevice(bench.context, bench.stream, wide, pinned, 4, new Shape(2, 8, 12, 16));
    copies.copyRowsOnDevice(bench.context, bench.stream, tight, wide, new Shape(2, 8, 16, 8));
    copies.copyRowsToHost(bench.context, bench.stream, tight, pinned, 8, new Shape(2, 8, 8, 16));
    gate.open();
    assertArrayEquals(new int[] {1, 2, 7, 7, 3, 4, 7, 7}, bench.readInts(wide, 8), "the upload");
    assertArrayEquals(new int[] {1, 2, 3, 4}, bench.readInts(tight, 4), "the copy on the device");
    assertArrayEquals(new int[] {9, 1, 1, 2, 3, 4, 3, 4}, pinned.toArray(JAVA_INT), "the download");
    copies.copyRowsToHost(bench.context, bench.stream, wide, pinned, 0, new Shape(2, 4, 16, 12));
    bench.await(bench.stream);
    assertArrayEquals(new int[] {1, 1, 1, 3, 3, 4, 3, 4}, pinned.toArray(JAVA_INT), "a column");
  }

  /** With one device, that is its own peer. */
  @Rule(
      id = "16.2",
      title = "A copy from a peer moves exactly its bytes, and waits its turn",
      calls = "copyFromPeer")
  public static void peer(DriverBench bench) {
    PeerCopies copies = bench.feature(PeerCopies.class);
    try (DriverBench peer = new DriverBench(bench.subject, bench.otherOrdinal())) {
      long source = peer.ints(1, 2, 3);
      long destination = bench.ints(0, 0, 0);
      Gate gate = bench.hold(bench.stream);
      bench.driver.fill(bench.context, bench.stream, destination, 7, 4, 3);
      copies.copyFromPeer(bench.context, bench.stream, destination, peer.context, source + 4, 8);
      gate.open();
      assertArrayEquals(new int[] {2, 3, 7}, bench.readInts(destination, 3));
    }
  }

  @Rule(id = "16.3", title = "Rows are copied alike with and without the driver's help")
  public static void rowsAnyway(ApiBench bench) {
    withAndWithout(
        bench,
        RowCopies.class,
        device -> {
          DeviceArray.OfInt matrix = device.upload(new int[9]);
          DeviceRows corner = matrix.slice(4, 5).rows(2, 2, 3);
          corner.copyFrom(MemorySegment.ofArray(new int[] {1, 2, 3, 4}), 2);
          matrix.slice(5, 4).rows(2, 1, 3).copyTo(matrix.rows(2, 1, 1), device.defaultStream());
          assertArrayEquals(new int[] {2, 4, 0, 0, 1, 2, 0, 3, 4}, matrix.toArray());
          int[] spaced = {9, 9, 9, 9, 9, 9};
          corner.copyTo(MemorySegment.ofArray(spaced), 4);
          assertArrayEquals(new int[] {1, 2, 9, 9, 3, 4}, spaced);
          assertThrows(IllegalArgumentException.class, () -> matrix.rows(3, 2, 4));
        });
  }

  @Rule(id = "16.4", title = "A copy to another device waits for the source's work")
  public static void betweenDevices(ApiBench bench) {
    withAndWithout(
        bench,
        PeerCopies.class,
        peer -> {
          DeviceArray.OfInt source = bench.ints(4);
          DeviceArray.OfInt destination = peer.upload(new int[1]);
          Gate gate = bench.hold(bench.device().defaultStream());
          bench.append(bench.device().defaultStream(), source, 2);
          bench.openWhenAwaited(gate);
          source.copyTo(destination);
          assertArrayEquals(new int[] {42}, destination.toArray());
        });
  }

  /** Runs a check on the last device, and again with a feature hidden. */
  private static void withAndWithout(ApiBench bench, Class<?> feature, Consumer<Device> check) {
    DeviceOptions last = ApiBench.FIRST_DEVICE.withOrdinal(bench.raw.driver.deviceCount() - 1);
    check.accept(bench.open(last));
    bench.spy.hide(feature);
    check.accept(bench.open(last));
  }
}

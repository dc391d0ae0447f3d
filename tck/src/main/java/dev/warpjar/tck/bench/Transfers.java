package dev.warpjar.tck.bench;

import static dev.warpjar.tck.bench.DriverBench.ONE_THREAD;
import static dev.warpjar.tck.bench.Transfer.Side.DEVICE;
import static dev.warpjar.tck.bench.Transfer.Side.HOST;
import static dev.warpjar.tck.bench.Transfer.Side.PATTERN;

import dev.warpjar.spi.Graphs;
import dev.warpjar.spi.PeerCopies;
import dev.warpjar.spi.RowCopies;
import dev.warpjar.spi.RowCopies.Shape;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.util.ArrayList;
import java.util.List;
import java.util.function.LongUnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Every {@link Transfer} of the SPI. */
public final class Transfers {
  private static final Transfer UPLOAD =
      copy(
          "copyToDevice",
          HOST,
          DEVICE,
          (b, from, to, bytes) ->
              stream ->
                  b.driver.copyToDevice(
                      b.context, stream, address(to), pinned(from), offset(from), bytes));

  private static final Transfer ON_DEVICE =
      copy(
          "copyOnDevice",
          DEVICE,
          DEVICE,
          (b, from, to, bytes) ->
              stream ->
                  b.driver.copyOnDevice(b.context, stream, address(to), address(from), bytes));

  private static final Transfer DOWNLOAD =
      copy(
          "copyToHost",
          DEVICE,
          HOST,
          (b, from, to, bytes) ->
              stream ->
                  b.driver.copyToHost(
                      b.context, stream, address(from), pinned(to), offset(to), bytes));

  private static final Transfer FROM_PEER =
      copy(
          "copyFromPeer",
          DEVICE,
          DEVICE,
          (b, from, to, bytes) ->
              stream ->
                  b.feature(PeerCopies.class)
                      .copyFromPeer(
                          b.context, stream, address(to), b.context, address(from), bytes));

  private Transfers() {}

  /** Lists the copies and fills that the backend has. */
  public static List<Transfer> direct(DriverBench bench) {
    List<Transfer> all = capturable(bench);
    if (bench.has(PeerCopies.class)) {
      all.add(FROM_PEER);
    }
    return all;
  }

  /** Lists the copies and fills, by themselves and in graphs. */
  public static List<Transfer> directAndCaptured(DriverBench bench) {
    List<Transfer> all = direct(bench);
    if (bench.has(Graphs.class)) {
      capturable(bench).forEach(each -> all.add(each.captured()));
    }
    return all;
  }

  /** Lists the ways to launch a kernel that moves eight bytes. */
  public static List<Transfer> launches(DriverBench bench) {
    return Launcher.offered(bench).stream().map(Transfers::launch).toList();
  }

  /** Lists every way to queue work that moves eight bytes. */
  public static List<Transfer> all(DriverBench bench) {
    return Stream.concat(launches(bench).stream(), directAndCaptured(bench).stream()).toList();
  }

  /**
   * Lists the copies of rows that the backend has, in rows of four bytes. A driver that is not
   * NVIDIA's may take them one by one, and so is not given a billion.
   */
  public static List<Transfer> shortRows(DriverBench bench) {
    return bench.has(RowCopies.class) && bench.driver.hasNativeHandles()
        ? rows("rows of four bytes", bytes -> bytes / 4)
        : List.of();
  }

  /** CUDA captures no copy from a peer. */
  private static List<Transfer> capturable(DriverBench bench) {
    List<Transfer> all = new ArrayList<>(List.of(UPLOAD, DOWNLOAD, ON_DEVICE));
    IntStream.of(1, 2, 4, 8).forEach(width -> all.add(fill(width)));
    if (bench.has(RowCopies.class)) {
      all.addAll(rows("", bytes -> bytes % 8 == 0 ? 8 : 1));
    }
    return all;
  }

  private static Transfer launch(Launcher way) {
    return new Transfer(
        way.calls(),
        way.how(),
        DEVICE,
        DEVICE,
        Long.BYTES,
        (bench, from, to, _) -> {
          RawKernel relay = bench.probe("relay");
          return way.prepare(relay, relay.prepare(ONE_THREAD, address(from), address(to)));
        });
  }

  private static Transfer fill(int width) {
    return new Transfer(
        List.of("fill"),
        "width " + width,
        PATTERN,
        DEVICE,
        width,
        (b, from, to, bytes) -> {
          long bits = pinned(from).get(ValueLayout.JAVA_LONG_UNALIGNED, offset(from));
          return stream ->
              b.driver.fill(b.context, stream, address(to), bits, width, bytes / width);
        });
  }

  /** Copies a range as rows with no gaps. */
  private static List<Transfer> rows(String how, LongUnaryOperator rowsForBytes) {
    Transfer.Preparation copy =
        (bench, from, to, bytes) -> {
          long rows = rowsForBytes.applyAsLong(bytes);
          Shape shape = new Shape(rows, bytes / rows, bytes / rows, bytes / rows);
          return stream -> copyRows(bench, stream, from, to, shape);
        };
    return List.of(
        new Transfer(List.of("copyRowsToDevice"), how, HOST, DEVICE, 1, copy),
        new Transfer(List.of("copyRowsToHost"), how, DEVICE, HOST, 1, copy),
        new Transfer(List.of("copyRowsOnDevice"), how, DEVICE, DEVICE, 1, copy));
  }

  /** Queues the one of the three copies of rows that is for these places. */
  private static void copyRows(DriverBench bench, long stream, Place from, Place to, Shape shape) {
    RowCopies copies = bench.feature(RowCopies.class);
    if (from instanceof Place.OnHost(MemorySegment pinned, long offset)) {
      copies.copyRowsToDevice(bench.context, stream, address(to), pinned, offset, shape);
    } else if (to instanceof Place.OnHost(MemorySegment pinned, long offset)) {
      copies.copyRowsToHost(bench.context, stream, address(from), pinned, offset, shape);
    } else {
      copies.copyRowsOnDevice(bench.context, stream, address(to), address(from), shape);
    }
  }

  private static Transfer copy(
      String call, Transfer.Side from, Transfer.Side to, Transfer.Preparation preparation) {
    return new Transfer(List.of(call), "", from, to, 1, preparation);
  }

  private static long address(Place place) {
    return ((Place.OnDevice) place).address();
  }

  private static MemorySegment pinned(Place place) {
    return ((Place.OnHost) place).pinned();
  }

  private static long offset(Place place) {
    return ((Place.OnHost) place).offset();
  }
}

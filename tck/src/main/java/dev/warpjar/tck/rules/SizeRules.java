package dev.warpjar.tck.rules;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.warpjar.model.DriverCodes;
import dev.warpjar.model.DriverException;
import dev.warpjar.tck.bench.DriverBench;
import dev.warpjar.tck.bench.Place;
import dev.warpjar.tck.bench.Transfer;
import dev.warpjar.tck.bench.Transfer.Side;
import dev.warpjar.tck.bench.Transfers;
import dev.warpjar.tck.bench.Way;
import java.lang.foreign.MemorySegment;
import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;
import java.util.function.LongFunction;
import java.util.function.Predicate;
import java.util.random.RandomGenerator;
import java.util.stream.Stream;

/** More of section 7: every copy and fill, at every size. */
public final class SizeRules {
  private static final long GIB = 1L << 30;
  private static final long LARGE = 4 * GIB + 4096;
  private static final int GUARD = 24;
  private static final int MARK = 8;

  /** Where a large transfer is looked at: on both sides of what 31 and 32 bits can count. */
  private static final long[] MARKS = {
    0, 2 * GIB - MARK, 2 * GIB, 4 * GIB - MARK, 4 * GIB, LARGE - MARK
  };

  private SizeRules() {}

  @Rule(id = "7.15", title = "Every copy and fill writes exactly its range")
  public static void exactRanges(DriverBench bench) {
    bench.afresh(
        Transfers.directAndCaptured(bench),
        (own, transfer) -> {
          for (int units : new int[] {1, 24, 65_537, (1 << 20) / transfer.unit() + 3}) {
            assertExact(own, transfer, units * transfer.unit());
          }
        });
  }

  private static void assertExact(DriverBench bench, Transfer transfer, int bytes) {
    RandomGenerator random = new SplittableRandom(bytes);
    byte[] content = bytes(random, bytes + 2 * GUARD);
    byte[] expected = bytes(random, bytes + 2 * GUARD);
    Place from = transfer.from().allocate(bench, content.length);
    Place to = transfer.to().allocate(bench, expected.length);
    from.write(content);
    to.write(expected);
    int read = transfer.unit();
    int written = 3 * transfer.unit();
    transfer.run(bench, from.plus(read), to.plus(written), bytes);
    byte[] result = transfer.resultOf(Arrays.copyOfRange(content, read, read + bytes));
    System.arraycopy(result, 0, expected, written, bytes);
    String what = "after %d bytes went from offset %d to %d".formatted(bytes, read, written);
    assertArrayEquals(expected, to.read(expected.length), "the destination " + what);
    assertArrayEquals(content, from.read(content.length), "the source " + what);
  }

  @Rule(
      id = "7.16",
      title = "Copies and fills on the device go beyond 4 GiB",
      firstDeviceOnly = true)
  public static void largeOnDevice(DriverBench bench) {
    assumeTrue(bench.freeBytes() > 9 * GIB, "less than 9 GiB is free");
    Place from = Side.DEVICE.allocate(bench, LARGE + MARK);
    Place to = Side.DEVICE.allocate(bench, LARGE + MARK);
    Place pattern = Side.PATTERN.allocate(bench, MARK);
    Way.tryEach(
        large(bench, Transfers.directAndCaptured(bench), transfer -> !touchesHost(transfer)),
        transfer ->
            assertLarge(bench, transfer, transfer.from() == Side.DEVICE ? from : pattern, to));
  }

  @Rule(
      id = "7.17",
      title = "Copies to and from the host go beyond 4 GiB",
      calls = "allocatePinned",
      firstDeviceOnly = true)
  public static void largeOnHost(DriverBench bench) {
    // The heap's limit shows what the host may spare. Asking for too much gets a process killed.
    assumeTrue(Runtime.getRuntime().maxMemory() >= 8 * GIB, "this JVM may use less than 8 GiB");
    assumeTrue(bench.freeBytes() > 5 * GIB, "less than 5 GiB is free");
    Place device = Side.DEVICE.allocate(bench, LARGE + MARK);
    Place host = largePinned(bench);
    Way.tryEach(
        large(bench, Transfers.direct(bench), SizeRules::touchesHost),
        transfer -> {
          boolean up = transfer.from() == Side.HOST;
          assertLarge(bench, transfer, up ? host : device, up ? device : host);
        });
  }

  private static Place largePinned(DriverBench bench) {
    try {
      MemorySegment pinned = bench.pinned(LARGE + MARK);
      assertEquals(LARGE + MARK, pinned.byteSize(), "the size of pinned memory");
      return new Place.OnHost(pinned, 0);
    } catch (DriverException refusal) {
      assumeTrue(refusal.code() != DriverCodes.OUT_OF_MEMORY, "the host cannot pin 4 GiB");
      throw refusal;
    }
  }

  private static boolean touchesHost(Transfer transfer) {
    return transfer.from() == Side.HOST || transfer.to() == Side.HOST;
  }

  private static List<Transfer> large(
      DriverBench bench, List<Transfer> usual, Predicate<Transfer> chosen) {
    return Stream.concat(usual.stream(), Transfers.shortRows(bench).stream())
        .filter(chosen)
        .toList();
  }

  private static void assertLarge(DriverBench bench, Transfer transfer, Place from, Place to) {
    boolean fills = transfer.from() == Side.PATTERN;
    LongFunction<Place> sourceAt = at -> fills ? from : from.plus(at);
    RandomGenerator random = new SplittableRandom(LARGE);
    for (long at : MARKS) {
      sourceAt.apply(at).write(bytes(random, MARK));
      to.plus(at).write(new byte[MARK]);
    }
    byte[] guard = bytes(random, MARK);
    to.plus(LARGE).write(guard);
    transfer.run(bench, from, to, LARGE);
    for (long at : MARKS) {
      assertArrayEquals(
          transfer.resultOf(sourceAt.apply(at).read(MARK)),
          to.plus(at).read(MARK),
          "offset %d of %d bytes".formatted(at, LARGE));
    }
    assertArrayEquals(guard, to.plus(LARGE).read(MARK), "what follows the range");

    Place far = sourceAt.apply(4 * GIB);
    transfer.run(bench, far, to.plus(LARGE), MARK);
    assertArrayEquals(
        transfer.resultOf(far.read(MARK)),
        to.plus(LARGE).read(MARK),
        "a range that starts beyond 4 GiB");
  }

  private static byte[] bytes(RandomGenerator random, int count) {
    byte[] bytes = new byte[count];
    random.nextBytes(bytes);
    return bytes;
  }
}

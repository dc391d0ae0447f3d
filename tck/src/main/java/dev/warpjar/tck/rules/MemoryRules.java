package dev.warpjar.tck.rules;

import static dev.warpjar.model.DriverCodes.OUT_OF_MEMORY;
import static dev.warpjar.tck.rules.Checks.assertRefused;
import static dev.warpjar.tck.rules.Checks.assertRejected;
import static dev.warpjar.tck.rules.Checks.onThread;
import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertNotEquals;
import static org.junit.jupiter.api.Assertions.assertNull;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.warpjar.DeviceArray;
import dev.warpjar.model.DeviceOutOfMemoryException;
import dev.warpjar.model.DriverCodes;
import dev.warpjar.tck.bench.ApiBench;
import dev.warpjar.tck.bench.DriverBench;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** Section 7: allocating, copying and filling. */
public final class MemoryRules {
  /**
   * More than any address space, so that no driver takes all that it has before it refuses. Cut to
   * 32 bits, it fits.
   */
  static final long TOO_MUCH = (1L << 50) + 4096;

  private static final long GIB = 1L << 30;

  private MemoryRules() {}

  @Rule(
      id = "7.1",
      title = "Allocations are aligned to 256 bytes and do not overlap",
      calls = "allocate")
  public static void allocations(DriverBench bench) {
    Map<Long, Long> sizes = new TreeMap<>();
    for (long bytes : new long[] {1, 255, 257, 1, 5000, 3 << 20}) {
      assertNull(sizes.put(bench.allocate(bytes), bytes), "an address that was given twice");
    }
    long end = 1;
    for (var allocation : sizes.entrySet()) {
      assertEquals(0, allocation.getKey() % 256, "an address modulo 256");
      assertTrue(allocation.getKey() >= end, "an allocation starts at zero or within another");
      end = allocation.getKey() + allocation.getValue();
    }
  }

  @Rule(
      id = "7.2",
      title = "A copy to or from the host moves exactly its bytes",
      calls = "copyToDevice copyToHost")
  public static void hostCopies(DriverBench bench) {
    long address = bench.ints(0, 0, 0);
    MemorySegment pinned = bench.pinned(12).copyFrom(MemorySegment.ofArray(counting(12)));
    bench.driver.copyToDevice(bench.context, bench.stream, address + 1, pinned, 3, 5);
    assertArrayEquals(
        new byte[] {0, 4, 5, 6, 7, 8, 0, 0, 0, 0, 0, 0},
        bench.read(address, 12).toArray(JAVA_BYTE));
    bench.driver.copyToHost(bench.context, bench.stream, address + 2, pinned, 7, 3);
    bench.await(bench.stream);
    assertArrayEquals(new byte[] {1, 2, 3, 4, 5, 6, 7, 5, 6, 7, 11, 12}, pinned.toArray(JAVA_BYTE));
  }

  @Rule(id = "7.3", title = "A copy on the device moves exactly its bytes", calls = "copyOnDevice")
  public static void deviceCopy(DriverBench bench) {
    long source = bench.allocate(8);
    bench.write(source, MemorySegment.ofArray(counting(8)));
    long destination = bench.ints(0, 0);
    bench.driver.copyOnDevice(bench.context, bench.stream, destination + 3, source + 1, 3);
    assertArrayEquals(
        new byte[] {0, 0, 0, 2, 3, 4, 0, 0}, bench.read(destination, 8).toArray(JAVA_BYTE));
    assertArrayEquals(counting(8), bench.read(source, 8).toArray(JAVA_BYTE));
  }

  @Rule(id = "7.4", title = "A fill writes whole elements of 1, 2, 4 or 8 bytes", calls = "fill")
  public static void fills(DriverBench bench) {
    int count = 1001;
    for (int width = 1; width <= 8; width *= 2) {
      byte[] expected = new byte[(count + 2) * width];
      long address = bench.allocate(expected.length);
      bench.write(address, MemorySegment.ofArray(expected));
      for (int i = width; i < expected.length - width; i++) {
        expected[i] = (byte) (0x81 + i % width);
      }
      bench.driver.fill(
          bench.context, bench.stream, address + width, 0x8887_8685_8483_8281L, width, count);
      assertArrayEquals(
          expected, bench.read(address, expected.length).toArray(JAVA_BYTE), "width " + width);
    }
  }

  @Rule(
      id = "7.5",
      title = "Running out of memory is recoverable",
      calls = "allocate allocatePinned")
  public static void outOfMemory(DriverBench bench) {
    long value = bench.ints(42);
    assertRefused(() -> bench.allocate(TOO_MUCH), OUT_OF_MEMORY);
    assertRefused(() -> bench.pinned(TOO_MUCH), OUT_OF_MEMORY, DriverCodes.INVALID_VALUE);
    assertEquals(43, bench.readInt(bench.ints(43)));
    assertEquals(42, bench.readInt(value));
  }

  @Rule(id = "7.6", title = "Sizes and addresses have 64 bits", calls = "allocate fill")
  public static void beyondFourGib(DriverBench bench) {
    assumeTrue(bench.driver.freeMemoryBytes(bench.context) > 5 * GIB, "less than 5 GiB is free");
    long address = bench.allocate(4 * GIB + 4096);
    for (int part = 0; part <= 2; part++) {
      bench.driver.fill(bench.context, bench.stream, address + part * 2L * GIB, part + 1, 4, 1);
    }
    for (int part = 0; part <= 2; part++) {
      assertEquals(part + 1, bench.readInt(address + part * 2L * GIB), "at GiB " + 2 * part);
    }
  }

  @Rule(id = "7.7", title = "Freed memory can be allocated again", calls = "free allocate")
  public static void reuse(DriverBench bench) {
    long bytes = Math.min(GIB, bench.driver.freeMemoryBytes(bench.context) / 4);
    long total = bench.driver.deviceMemoryBytes(bench.ordinal);
    for (long sum = 0; sum <= total; sum += bytes) {
      long address = bench.driver.allocate(bench.context, bytes);
      assertNotEquals(0, address);
      bench.driver.free(bench.context, address);
    }
  }

  @Rule(
      id = "7.8",
      title = "Pinned memory is any thread's until it is freed, and then nobody's",
      calls = "allocatePinned freePinned")
  public static void pinned(DriverBench bench) {
    MemorySegment pinned = bench.driver.allocatePinned(bench.context, 1000);
    assertTrue(pinned.isNative());
    assertEquals(1000, pinned.byteSize());
    onThread(Thread.ofPlatform(), () -> pinned.set(JAVA_LONG, 992, 42));
    assertEquals(42, pinned.get(JAVA_LONG, 992));
    onThread(Thread.ofPlatform(), () -> bench.driver.freePinned(bench.context, pinned));
    // Asking the scope is safe even if the backend has left it open.
    assertFalse(pinned.scope().isAlive(), "freed memory is still accessible");
  }

  @Rule(id = "7.9", title = "Host memory of any kind and size makes the round trip")
  public static void roundTrip(ApiBench bench) {
    for (int length : new int[] {1, 1001, 2_500_001}) {
      int[] values = new int[length];
      Arrays.setAll(values, i -> i * 0x9E37_79B9 + 1);
      DeviceArray.OfInt array = bench.ints(values);
      try (Arena arena = Arena.ofConfined()) {
        MemorySegment segment = arena.allocate(JAVA_INT, length);
        array.copyTo(segment);
        assertArrayEquals(values, bench.device().upload(segment).asInts().toArray());
      }
    }
  }

  @Rule(id = "7.10", title = "Ordinary host memory is copied before the call returns")
  public static void copiedAtOnce(ApiBench bench) {
    DeviceArray.OfInt array = bench.ints(0);
    bench.openWhenAwaited(bench.hold(bench.device().defaultStream()));
    bench.append(bench.device().defaultStream(), array, 9);
    int[] source = {42};
    array.copyFrom(source);
    source[0] = -1;
    assertArrayEquals(new int[] {42}, array.toArray());
  }

  @Rule(id = "7.11", title = "Slices and copies are checked before the driver sees them")
  public static void bounds(ApiBench bench) {
    DeviceArray.OfInt array = bench.ints(1, 2, 3, 4);
    array.slice(1, 2).fill(7);
    assertArrayEquals(new int[] {1, 7, 7, 4}, array.toArray());
    Map<String, Integer> before = bench.spy.allCalls();
    assertThrows(IndexOutOfBoundsException.class, () -> array.slice(3, 2));
    assertThrows(IndexOutOfBoundsException.class, () -> array.slice(1, Long.MAX_VALUE));
    assertThrows(IllegalArgumentException.class, () -> array.copyFrom(new int[5]));
    assertThrows(IllegalArgumentException.class, () -> array.slice(0, 2).copyTo(array.slice(1, 2)));
    assertThrows(IllegalArgumentException.class, () -> bench.device().allocateLongs(1L << 61));
    assertEquals(before, bench.spy.allCalls());
  }

  @Rule(id = "7.12", title = "An empty array never reaches the driver")
  public static void empty(ApiBench bench) {
    try (DeviceArray.OfInt empty = bench.ints()) {
      empty.fill(1);
      empty.copyTo(bench.ints());
      assertArrayEquals(new int[0], empty.toArray());
    }
    assertEquals(
        0,
        bench.spy.calls(
            "allocate", "allocateFromPool", "fill", "copyOnDevice", "copyToDevice", "copyToHost"));
  }

  @Rule(id = "7.13", title = "Out of memory has its own type, and changes nothing")
  public static void typedOutOfMemory(ApiBench bench) {

    assertRejected(
        DeviceOutOfMemoryException.class,
        () -> bench.device().allocateBytes(TOO_MUCH),
        Long.toString(TOO_MUCH));
    assertEquals(List.of(), bench.device().openResources());
    assertArrayEquals(new int[] {42}, bench.ints(42).toArray());
  }

  @Rule(id = "7.14", title = "An array may be longer than a Java array")
  public static void longArray(ApiBench bench) {
    assumeTrue(bench.device().freeMemoryBytes() > 5 * GIB, "less than 5 GiB is free");
    DeviceArray.OfByte array = bench.device().allocateBytes(4 * GIB + 8);
    array.slice(0, 8).fill((byte) 1);
    array.slice(4 * GIB, 8).copyFrom(counting(8));
    assertArrayEquals(new byte[] {7, 8}, array.slice(4 * GIB + 6, 2).toArray());
    assertArrayEquals(new byte[] {1, 1}, array.slice(6, 2).toArray());
    assertRejected(IllegalStateException.class, array::toArray, "slices");
  }

  private static byte[] counting(int length) {
    byte[] bytes = new byte[length];
    for (int i = 0; i < length; i++) {
      bytes[i] = (byte) (i + 1);
    }
    return bytes;
  }
}

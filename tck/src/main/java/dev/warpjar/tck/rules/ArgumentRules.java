package dev.warpjar.tck.rules;

import static dev.warpjar.tck.bench.DriverBench.ONE_THREAD;
import static dev.warpjar.tck.rules.Checks.assertRejected;
import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;
import static java.lang.foreign.ValueLayout.JAVA_SHORT;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNotEquals;

import dev.warpjar.DeviceArray;
import dev.warpjar.Kernel;
import dev.warpjar.tck.bench.ApiBench;
import dev.warpjar.tck.bench.DriverBench;
import dev.warpjar.tck.bench.Gate;
import dev.warpjar.tck.bench.RawKernel;
import dev.warpjar.tck.bench.RawLaunch;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.stream.IntStream;
import java.util.stream.LongStream;

/** Section 5: the bytes that reach a kernel. */
public final class ArgumentRules {
  private static final long WIDE = 0x8123_4567_89AB_CDEFL;

  private ArgumentRules() {}

  @Rule(id = "5.1", title = "Integers of every width arrive, in any order")
  public static void integers(DriverBench bench) {
    long out = bench.allocate(6 * Long.BYTES);
    bench
        .probe("integers")
        .run(ONE_THREAD, (byte) -128, WIDE, (short) -2, (byte) 127, 0x8000_0001, (byte) 1, out);
    assertArrayEquals(new long[] {-128, WIDE, -2, 127, 0x8000_0001, 1}, bench.readLongs(out, 6));
  }

  @Rule(id = "5.2", title = "Floating-point arguments keep their bits")
  public static void reals(DriverBench bench) {
    long out = bench.allocate(2 * Long.BYTES);
    long[][] cases = {
      {Float.floatToIntBits(0.1f), Double.doubleToLongBits(0.1)},
      {Integer.MIN_VALUE, Long.MIN_VALUE}, // Negative zero
      {1, 1}, // Subnormal
      {0x7FA1_2345, 0x7FF4_1234_5678_9ABCL}, // Signalling NaN with a payload
    };
    for (long[] bits : cases) {
      bench.probe("reals").run(ONE_THREAD, (int) bits[0], bits[1], out);
      assertArrayEquals(bits, bench.readLongs(out, 2));
    }
  }

  @Rule(id = "5.3", title = "A struct arrives whole, with its padding")
  public static void struct(DriverBench bench) {
    MemorySegment struct = Arena.ofAuto().allocate(32, 8).fill((byte) 0x55);
    struct.set(JAVA_BYTE, 0, (byte) 2);
    struct.set(JAVA_LONG, 8, WIDE);
    struct.set(JAVA_SHORT, 16, (short) -4);
    struct.set(JAVA_INT, 20, 5);
    struct.set(JAVA_BYTE, 24, (byte) 6);
    long out = bench.allocate(7 * Long.BYTES);
    bench.probe("padded").run(ONE_THREAD, (byte) 1, struct, (byte) 7, out);
    assertArrayEquals(new long[] {1, 2, WIDE, -4, 5, 6, 7}, bench.readLongs(out, 7));
  }

  @Rule(id = "5.4", title = "An argument aligned beyond 16 bytes arrives")
  public static void overAligned(DriverBench bench) {
    MemorySegment struct = MemorySegment.ofArray(LongStream.range(10, 18).toArray());
    long out = bench.allocate(4 * Long.BYTES);
    bench.probe("aligned").run(ONE_THREAD, (byte) 1, struct, (byte) 2, out);
    assertArrayEquals(new long[] {1, 10, 17, 2}, bench.readLongs(out, 4));
  }

  @Rule(id = "5.5", title = "Arguments may fill 32,764 bytes")
  public static void largest(DriverBench bench) {
    MemorySegment struct = MemorySegment.ofArray(IntStream.rangeClosed(1, 8189).toArray());
    long out = bench.ints(0, 0, 0);
    bench.probe("large").run(ONE_THREAD, out, struct);
    assertArrayEquals(new int[] {1, 1025, 8189}, bench.readInts(out, 3));
  }

  @Rule(id = "5.6", title = "Arguments are copied before the launch returns")
  public static void captured(DriverBench bench) {
    long value = bench.ints(0);
    Gate gate = bench.hold(bench.stream);
    RawKernel append = bench.probe("append");
    RawLaunch launch = append.prepare(ONE_THREAD, 1, value, 1);
    for (int next = 2; next <= 4; next++) {
      bench.driver.launch(bench.context, bench.stream, append.handle(), launch);
      launch.overwrite(2, next);
    }
    gate.open();
    assertEquals(123, bench.readInt(value));
  }

  @Rule(id = "5.7", title = "Arguments are checked against the signature")
  public static void checked(ApiBench bench) {
    Kernel append = bench.probe("append");
    DeviceArray.OfInt values = bench.ints(4);
    Class<IllegalArgumentException> wrong = IllegalArgumentException.class;
    assertRejected(wrong, () -> append.launch(ONE_THREAD, 1, values), "takes 3");
    assertRejected(wrong, () -> append.launch(ONE_THREAD, 1L, values, 2), "Argument 1");
    assertRejected(wrong, () -> append.launch(ONE_THREAD, 1, new int[1], 2), "Argument 2");
    assertRejected(wrong, () -> append.launch(ONE_THREAD, 1, values, 2f), "Argument 3");
    DeviceArray foreign = bench.open(ApiBench.FIRST_DEVICE).allocateInts(1);
    assertRejected(wrong, () -> append.launch(ONE_THREAD, 1, foreign, 2), "another Device");
    assertEquals(0, bench.spy.calls("launch"));
    append.launch(ONE_THREAD, 1, values, 2);
    assertArrayEquals(new int[] {42}, values.toArray());
  }

  @Rule(id = "5.8", title = "A slice passes its own address, and null passes zero")
  public static void addresses(ApiBench bench) {
    DeviceArray.OfInt array = bench.device().allocateInts(8);
    DeviceArray.OfLong out = bench.device().allocateLongs(3);
    Kernel addressOf = bench.probe("addressOf");
    addressOf.launch(ONE_THREAD, array, out.slice(0, 1));
    addressOf.launch(ONE_THREAD, array.slice(3, 2), out.slice(1, 1));
    addressOf.launch(ONE_THREAD, null, out.slice(2, 1));
    long[] seen = out.toArray();
    assertNotEquals(0, seen[0]);
    assertArrayEquals(new long[] {seen[0], seen[0] + 3 * Integer.BYTES, 0}, seen);
  }
}

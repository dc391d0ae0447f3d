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
import dev.warpjar.Launch;
import dev.warpjar.tck.bench.ApiBench;
import dev.warpjar.tck.bench.DriverBench;
import dev.warpjar.tck.bench.Gate;
import dev.warpjar.tck.bench.Launcher;
import dev.warpjar.tck.bench.RawKernel;
import dev.warpjar.tck.bench.RawLaunch;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.function.LongConsumer;
import java.util.stream.IntStream;
import java.util.stream.LongStream;

/** Section 5: the bytes that reach a kernel. */
public final class ArgumentRules {
  private static final long WIDE = 0x8123_4567_89AB_CDEFL;

  private ArgumentRules() {}

  @Rule(id = "5.1", title = "Integers of every width arrive, in any order")
  public static void integers(DriverBench bench) {
    Launcher.each(
        bench,
        (own, way) -> {
          long out = own.allocate(6 * Long.BYTES);
          way.run(
              own.probe("integers"),
              ONE_THREAD,
              (byte) -128,
              WIDE,
              (short) -2,
              (byte) 127,
              0x8000_0001,
              (byte) 1,
              out);
          assertArrayEquals(
              new long[] {-128, WIDE, -2, 127, 0x8000_0001, 1}, own.readLongs(out, 6));
        });
  }

  @Rule(id = "5.2", title = "Floating-point arguments keep their bits")
  public static void reals(DriverBench bench) {
    Launcher.each(
        bench,
        (own, way) -> {
          long out = own.allocate(2 * Long.BYTES);
          long[][] cases = {
            {Float.floatToIntBits(0.1f), Double.doubleToLongBits(0.1)},
            {Integer.MIN_VALUE, Long.MIN_VALUE}, // Negative zero
            {1, 1}, // Subnormal
            {0x7FA1_2345, 0x7FF4_1234_5678_9ABCL}, // Signalling NaN with a payload
          };
          for (long[] bits : cases) {
            way.run(own.probe("reals"), ONE_THREAD, (int) bits[0], bits[1], out);
            assertArrayEquals(bits, own.readLongs(out, 2));
          }
        });
  }

  @Rule(id = "5.3", title = "A struct arrives whole, with its padding")
  public static void struct(DriverBench bench) {
    Launcher.each(
        bench,
        (own, way) -> {
          MemorySegment struct = Arena.ofAuto().allocate(32, 8).fill((byte) 0x55);
          struct.set(JAVA_BYTE, 0, (byte) 2);
          struct.set(JAVA_LONG, 8, WIDE);
          struct.set(JAVA_SHORT, 16, (short) -4);
          struct.set(JAVA_INT, 20, 5);
          struct.set(JAVA_BYTE, 24, (byte) 6);
          long out = own.allocate(7 * Long.BYTES);
          way.run(own.probe("padded"), ONE_THREAD, (byte) 1, struct, (byte) 7, out);
          assertArrayEquals(new long[] {1, 2, WIDE, -4, 5, 6, 7}, own.readLongs(out, 7));
        });
  }

  @Rule(id = "5.4", title = "An argument aligned beyond 16 bytes arrives")
  public static void overAligned(DriverBench bench) {
    Launcher.each(
        bench,
        (own, way) -> {
          MemorySegment struct = MemorySegment.ofArray(LongStream.range(10, 18).toArray());
          long out = own.allocate(4 * Long.BYTES);
          way.run(own.probe("aligned"), ONE_THREAD, (byte) 1, struct, (byte) 2, out);
          assertArrayEquals(new long[] {1, 10, 17, 2}, own.readLongs(out, 4));
        });
  }

  @Rule(id = "5.5", title = "Arguments may fill 32,764 bytes")
  public static void largest(DriverBench bench) {
    Launcher.each(
        bench,
        (own, way) -> {
          MemorySegment struct = MemorySegment.ofArray(IntStream.rangeClosed(1, 8189).toArray());
          long out = own.ints(0, 0, 0);
          way.run(own.probe("large"), ONE_THREAD, out, struct);
          assertArrayEquals(new int[] {1, 1025, 8189}, own.readInts(out, 3));
        });
  }

  @Rule(id = "5.6", title = "Arguments are copied before the launch returns")
  public static void captured(DriverBench bench) {
    Launcher.each(
        bench,
        (own, way) -> {
          long values = own.ints(0, 0, 0, 0);
          RawKernel append = own.probe("append");
          RawLaunch first = append.prepare(ONE_THREAD, 3, values, 1);
          first.onReturn(
              () -> {
                first.overwrite(2, 9);
                first.reshape(Launch.of(2, 2));
              });
          RawKernel shared = own.probe("dynamicShared");
          RawLaunch second = shared.prepare(Launch.of(1, 2).withSharedBytes(1000), values + 12);
          second.onReturn(() -> second.reshape(Launch.of(1, 2).withSharedBytes(2000)));
          LongConsumer both = way.prepare(append, first).andThen(way.prepare(shared, second));
          Gate gate = own.hold(own.stream);
          both.accept(own.stream);
          gate.open();
          assertArrayEquals(
              new int[] {1, 0, 0, 1000},
              own.readInts(values, 4),
              "what two launches wrote, whose arguments and shapes were changed after the call");
        });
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

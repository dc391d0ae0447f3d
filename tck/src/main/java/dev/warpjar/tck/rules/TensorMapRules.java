package dev.warpjar.tck.rules;

import static dev.warpjar.model.DriverCodes.INVALID_VALUE;
import static dev.warpjar.tck.bench.DriverBench.ONE_THREAD;
import static dev.warpjar.tck.rules.Checks.assertRefused;
import static dev.warpjar.tck.rules.Checks.assertRejected;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.warpjar.DeviceArray;
import dev.warpjar.DeviceStream;
import dev.warpjar.Kernel;
import dev.warpjar.TensorMap;
import dev.warpjar.model.DeviceFeature;
import dev.warpjar.spi.TensorMaps;
import dev.warpjar.spi.TensorMaps.Tiled;
import dev.warpjar.tck.bench.ApiBench;
import dev.warpjar.tck.bench.DriverBench;
import dev.warpjar.tck.bench.Gate;
import dev.warpjar.tck.kernels.Tiles;
import java.lang.foreign.MemorySegment;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.LongStream;

/** Section 20: tensor maps. */
public final class TensorMapRules {
  // Values of CUtensorMapDataType.
  private static final int UINT16 = 1;
  private static final int INT32 = 3;
  private static final int FLOAT32 = 7;
  private static final int FLOAT64 = 8;
  private static final int TFLOAT32 = 11;

  private static final int[] ORIGIN = new int[5];
  private static final int[] NUMBERS = IntStream.range(0, 4096).toArray();

  private TensorMapRules() {}

  private static TensorMaps maps(DriverBench bench) {
    assumeTrue(bench.capability().major() >= 9, "tensor maps need capability 9.0");
    return bench.feature(TensorMaps.class);
  }

  private static long[] of(long... values) {
    return values;
  }

  private static int[] load(DriverBench bench, Tiled tensor, int words, int... at) {
    byte[] map = maps(bench).encodeTiled(bench.context, tensor);
    assertEquals(TensorMaps.BYTES, map.length, "the size of a map");
    long out = bench.ints(new int[words]);
    bench
        .module(Tiles.AREA)
        .kernel("loadTile")
        .run(
            ONE_THREAD,
            MemorySegment.ofArray(map),
            tensor.sizes().length,
            bench.ints(Arrays.copyOf(at, 5)),
            words * Integer.BYTES,
            out);
    return bench.readInts(out, words);
  }

  @Rule(id = "20.1", title = "A tensor map has the shape that was asked for", calls = "encodeTiled")
  public static void shape(DriverBench bench) {
    long address = bench.ints(NUMBERS);
    long[] sizes = {6, 4, 2, 3, 5};
    long[] strides = {4, 32, 144, 320, 1024};
    long[] box = {4, 3, 2, 1, 4};
    long[] steps = {1, 2, 1, 1, 3};
    int[] at = {4, 1, 1, 2, 1};
    for (int rank = 1; rank <= sizes.length; rank++) {
      var tensor =
          new Tiled(
              INT32,
              address,
              Arrays.copyOf(sizes, rank),
              Arrays.copyOf(strides, rank),
              Arrays.copyOf(box, rank),
              Arrays.copyOf(steps, rank),
              0,
              0,
              false);
      int[] expected = tileOf(tensor, at, rank - 1, 0).toArray();
      assertArrayEquals(
          expected, load(bench, tensor, expected.length, at), "a tile of rank " + rank);
    }
    // Each size and stride has 64 bits.
    var wide =
        new Tiled(
            INT32, address, of(1L << 31, 2), of(4, 1L << 36), of(4, 1), of(1, 1), 0, 0, false);
    assertArrayEquals(
        new int[] {8, 9, 10, 11}, load(bench, wide, 4, 8, 0), "a tile of a wide tensor");
  }

  /** Lists a tile of {@link #NUMBERS}, from a dimension inwards. A negative start lies outside. */
  private static IntStream tileOf(Tiled tensor, int[] at, int dimension, long start) {
    if (dimension < 0) {
      return IntStream.of((int) Math.max(0, start / Integer.BYTES));
    }
    return LongStream.iterate(
            at[dimension],
            i -> i < at[dimension] + tensor.box()[dimension],
            i -> i + tensor.steps()[dimension])
        .boxed()
        .flatMapToInt(
            i ->
                tileOf(
                    tensor,
                    at,
                    dimension - 1,
                    start < 0 || i >= tensor.sizes()[dimension]
                        ? -1
                        : start + i * tensor.strides()[dimension]));
  }

  @Rule(
      id = "20.2",
      title = "A tensor map has the type, swizzle and fill that were asked for",
      calls = "encodeTiled")
  public static void contents(DriverBench bench) {
    long address = bench.ints(NUMBERS);
    assertArrayEquals(
        new int[] {0, 1, 0, 0}, load(bench, row(UINT16, address, 4, 2, false), 4), "shorts");
    assertArrayEquals(
        new int[] {0, 1, 0, 0}, load(bench, row(FLOAT64, address, 1, 8, false), 4), "doubles");
    assertTrue(
        Float.isNaN(Float.intBitsToFloat(load(bench, row(FLOAT32, address, 3, 4, true), 4)[3])),
        "the fill is a NaN");
    assertEquals(
        0x3F80_0000,
        load(bench, row(TFLOAT32, bench.ints(0x3F80_0001), 1, 4, false), 4)[0],
        "a float rounded to tf32");
    for (int swizzle = 1; swizzle <= 3; swizzle++) {
      int width = 4 << swizzle;
      int[] expected = IntStream.range(0, 8 * width).map(i -> i ^ (i / 32 * 4 % width)).toArray();
      var tensor =
          new Tiled(
              INT32,
              address,
              of(width, 8),
              of(4, 4L * width),
              of(width, 8),
              of(1, 1),
              swizzle,
              3 - swizzle,
              false);
      assertArrayEquals(
          expected, load(bench, tensor, expected.length), "a swizzle of " + 4 * width + " bytes");
    }
  }

  private static Tiled row(
      int type, long address, long size, int elementBytes, boolean fillsWithNan) {
    return new Tiled(
        type,
        address,
        of(size),
        of(elementBytes),
        of(16 / elementBytes),
        of(1),
        0,
        0,
        fillsWithNan);
  }

  @Rule(id = "20.3", title = "A tensor map that breaks a rule is refused", calls = "encodeTiled")
  public static void refusal(DriverBench bench) {
    TensorMaps maps = maps(bench);
    long address = bench.ints(NUMBERS);
    for (Tiled tensor :
        List.of(
            row(INT32, address + 4, 4, 4, false),
            row(INT32, address, 4, 4, true),
            new Tiled(INT32, address, of(4, 2), of(4, 20), of(4, 2), of(1, 1), 0, 0, false),
            new Tiled(INT32, address, of(4, 2), of(4, 1L << 40), of(4, 2), of(1, 1), 0, 0, false),
            new Tiled(INT32, address, of(512), of(4), of(260), of(1), 0, 0, false),
            new Tiled(INT32, address, of(512), of(4), of(16), of(1), 1, 0, false),
            new Tiled(INT32, address, of(512), of(4), of(16), of(1), 0, 4, false))) {
      assertRefused(() -> maps.encodeTiled(bench.context, tensor), INVALID_VALUE);
    }
  }

  private static Kernel kernel(ApiBench bench, String name) {
    assumeTrue(
        bench.device().caps().supports(DeviceFeature.TENSOR_MAPS), "there are no tensor maps");
    return bench.device().load(Tiles.AREA).kernel(name);
  }

  @Rule(id = "20.4", title = "A tensor map's array is kept and ordered like any argument")
  public static void ordering(ApiBench bench) {
    for (boolean isStored : new boolean[] {false, true}) {
      Kernel kernel = kernel(bench, isStored ? "loadStoredTile" : "loadTile");
      DeviceArray.OfInt values = bench.ints(1, 2, 3, 4);
      DeviceArray.OfInt origin = bench.ints(ORIGIN);
      DeviceArray.OfInt out = bench.ints(0, 0, 0, 0);
      TensorMap map = TensorMap.of(values, 4).withBox(4);
      Object argument = isStored ? bench.device().upload(TensorMap.TYPE, List.of(map)) : map;
      DeviceStream stream = bench.device().newStream();
      Gate gate = bench.hold(stream);
      kernel.launch(ONE_THREAD.on(stream), argument, 1, origin, 16, out.asBytes());
      bench.openWhenAwaited(gate);
      values.copyFrom(new int[] {5, 6, 7, 8});
      assertArrayEquals(new int[] {1, 2, 3, 4}, out.toArray(), "the tile from before the write");

      gate = bench.hold(stream);
      kernel.launch(ONE_THREAD.on(stream), argument, 1, origin, 16, out.asBytes());
      values.close();
      DeviceArray.OfInt _ = bench.ints(9, 9, 9, 9);
      bench.openWhenAwaited(gate);
      assertArrayEquals(new int[] {5, 6, 7, 8}, out.toArray(), "the tile from before the close");
    }
  }

  @Rule(id = "20.5", title = "A bad tensor map is refused with the rule that it breaks")
  public static void explanation(ApiBench bench) {
    Kernel kernel = kernel(bench, "loadTile");
    DeviceArray.OfInt values = bench.ints(NUMBERS);
    DeviceArray.OfInt origin = bench.ints(ORIGIN);
    Map.of(
            "multiples of 16 bytes",
            TensorMap.of(values, 5, 2).withBox(4, 2),
            "lies within its array",
            TensorMap.of(values, 4096, 2).withBox(4, 2),
            "needs a box",
            TensorMap.of(values, 4))
        .forEach(
            (rule, map) ->
                assertRejected(
                    IllegalArgumentException.class,
                    () -> kernel.launch(ONE_THREAD, map, 2, origin, 32, values.asBytes()),
                    rule));
    assertRejected(
        IllegalArgumentException.class,
        () -> TensorMap.of(values, 64).withBox(16).withSwizzle(TensorMap.Swizzle.BYTES_32),
        "no longer");
  }
}

package dev.warpjar.algorithms;

import dev.warpjar.Allocator;
import dev.warpjar.DeviceArray;
import java.util.Arrays;
import java.util.Comparator;
import java.util.EnumSet;
import java.util.List;
import java.util.Random;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;

/** Numbers of any type as their bits, with plain Java's idea of their values and order. */
final class Column {
  static final List<Scalar> KEYS = List.copyOf(EnumSet.complementOf(EnumSet.of(Scalar.BYTE)));

  final Scalar type;
  final long[] bits;

  Column(Scalar type, long[] bits) {
    this.type = type;
    this.bits = Arrays.stream(bits).map(it -> it << -type.bits() >> -type.bits()).toArray();
  }

  /** Has many equal keys, the type's edges, and otherwise any bits. Its NaNs are of one kind. */
  static Column random(Scalar type, int n, Random random) {
    long sign = 1L << (type.bits() - 1);
    long infinity = infinityOf(type);
    long[] edges = {0, sign, 1, -1, sign - 1, infinity, infinity | sign};
    long[] few = random.longs(5).toArray();
    long nan = random.nextBoolean() ? -1 : sign - 1;
    Column column =
        new Column(
            type,
            IntStream.range(0, n)
                .mapToLong(
                    _ ->
                        switch (random.nextInt(8)) {
                          case 0 -> edges[random.nextInt(edges.length)];
                          case 1, 2 -> few[random.nextInt(few.length)];
                          default -> random.nextLong();
                        })
                .toArray());
    Arrays.setAll(column.bits, i -> Double.isNaN(column.value(i)) ? nan : column.bits[i]);
    return column;
  }

  static long infinityOf(Scalar type) {
    return switch (type) {
      case HALF -> 0x7C00;
      case BFLOAT16 -> 0x7F80;
      case FLOAT -> 0x7F80_0000;
      default -> Double.doubleToLongBits(Double.POSITIVE_INFINITY);
    };
  }

  static Column of(Scalar type, DoubleStream values) {
    return new Column(
        type,
        values
            .mapToLong(
                it ->
                    switch (type) {
                      case HALF -> Float.floatToFloat16((float) it);
                      case BFLOAT16 -> Float.floatToIntBits((float) it) >> 16;
                      case FLOAT -> Float.floatToIntBits((float) it);
                      case DOUBLE -> Double.doubleToLongBits(it);
                      default -> (long) it;
                    })
            .toArray());
  }

  double value(int i) {
    return switch (type) {
      case HALF -> Float.float16ToFloat((short) bits[i]);
      case BFLOAT16 -> Float.intBitsToFloat((int) bits[i] << 16);
      case FLOAT -> Float.intBitsToFloat((int) bits[i]);
      case DOUBLE -> Double.longBitsToDouble(bits[i]);
      default -> (double) bits[i];
    };
  }

  double[] values() {
    return IntStream.range(0, bits.length).mapToDouble(this::value).toArray();
  }

  /** Orders positions by their elements. */
  Comparator<Integer> order(boolean isUnsigned) {
    if (type.isFloating()) {
      return Comparator.comparingDouble(this::value);
    }
    return (a, b) ->
        isUnsigned ? Long.compareUnsigned(bits[a], bits[b]) : Long.compare(bits[a], bits[b]);
  }

  static long[] sorted(int from, int to, Comparator<Integer> order) {
    return IntStream.range(from, to).boxed().sorted(order).mapToLong(i -> i).toArray();
  }

  long[] at(long[] positions) {
    return Arrays.stream(positions).map(i -> bits[(int) i]).toArray();
  }

  /** Starts one element into its allocation, so that nothing can count on more alignment. */
  static DeviceArray allocate(Allocator memory, Scalar type, long n) {
    DeviceArray bytes =
        memory.allocateBytes((n + 1) * type.bytes).slice(type.bytes, n * type.bytes);
    return switch (type) {
      case BYTE -> bytes;
      case SHORT -> bytes.asShorts();
      case INT -> bytes.asInts();
      case LONG -> bytes.asLongs();
      case HALF -> bytes.asHalves();
      case BFLOAT16 -> bytes.asBFloat16s();
      case FLOAT -> bytes.asFloats();
      case DOUBLE -> bytes.asDoubles();
    };
  }

  DeviceArray upload(Allocator memory) {
    byte[] bytes = new byte[bits.length * type.bytes];
    for (int i = 0; i < bytes.length; i++) {
      bytes[i] = (byte) (bits[i / type.bytes] >> (i % type.bytes * 8));
    }
    DeviceArray array = allocate(memory, type, bits.length);
    array.asBytes().copyFrom(bytes);
    return array;
  }

  static Column read(DeviceArray array) {
    Scalar type = Scalar.of(array);
    byte[] bytes = array.asBytes().toArray();
    long[] bits = new long[(int) array.length()];
    for (int i = 0; i < bytes.length; i++) {
      bits[i / type.bytes] |= (bytes[i] & 0xFFL) << (i % type.bytes * 8);
    }
    return new Column(type, bits);
  }
}

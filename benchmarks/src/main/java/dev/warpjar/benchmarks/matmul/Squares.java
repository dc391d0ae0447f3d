package dev.warpjar.benchmarks.matmul;

import dev.warpjar.Device;
import dev.warpjar.DeviceArray;
import dev.warpjar.blas.MatmulRoute;
import java.util.Arrays;
import java.util.Random;

/** Two random square matrices and their product. Zeros would draw less power, and run faster. */
final class Squares implements AutoCloseable {
  /** The numbers repeat after this many, a prime, since making 2^27 on the host takes seconds. */
  private static final int PERIOD = 262_139;

  final DeviceArray a;
  final DeviceArray b;
  final DeviceArray c;

  private final int side;
  private final DeviceArray pattern;
  private final double[] values;

  Squares(Device gpu, String type, int side) {
    this.side = side;
    this.pattern = allocate(gpu, type, PERIOD);
    write(pattern);
    this.values = read(pattern);
    this.a = repeated(allocate(gpu, type, (long) side * side));
    this.b = repeated(allocate(gpu, type, (long) side * side));
    this.c = allocate(gpu, type, (long) side * side);
  }

  private static DeviceArray allocate(Device gpu, String type, long length) {
    return switch (type) {
      case "f16" -> gpu.allocateHalves(length);
      case "bf16" -> gpu.allocateBFloat16s(length);
      case "f64" -> gpu.allocateDoubles(length);
      default -> gpu.allocateFloats(length);
    };
  }

  private static void write(DeviceArray array) {
    Random random = new Random(1);
    double[] doubles = new double[PERIOD];
    float[] floats = new float[PERIOD];
    for (int i = 0; i < PERIOD; i++) {
      doubles[i] = random.nextGaussian();
      floats[i] = (float) doubles[i];
    }
    switch (array) {
      case DeviceArray.OfHalf it -> it.copyFrom(floats);
      case DeviceArray.OfBFloat16 it -> it.copyFrom(floats);
      case DeviceArray.OfDouble it -> it.copyFrom(doubles);
      default -> array.asFloats().copyFrom(floats);
    }
  }

  private static double[] read(DeviceArray array) {
    return switch (array) {
      case DeviceArray.OfHalf it -> widen(it.toArray());
      case DeviceArray.OfBFloat16 it -> widen(it.toArray());
      case DeviceArray.OfDouble it -> it.toArray();
      default -> widen(array.asFloats().toArray());
    };
  }

  private static double[] widen(float[] floats) {
    double[] doubles = new double[floats.length];
    Arrays.setAll(doubles, i -> floats[i]);
    return doubles;
  }

  private DeviceArray repeated(DeviceArray array) {
    for (long at = 0; at < array.length(); at += PERIOD) {
      long length = Math.min(PERIOD, array.length() - at);
      pattern.slice(0, length).copyTo(array.slice(at, length));
    }
    return array;
  }

  void spoilProduct() {
    c.asBytes().fill((byte) -1);
  }

  /** Compares a sample of the last row with doubles, to within a rounding of a bfloat16. */
  void checkProduct(MatmulRoute route) {
    long start = (side - 1L) * side;
    double[] row = read(c.slice(start, side));
    for (int column = 0; column < side; column += 131) {
      double sum = 0;
      for (long k = 0; k < side; k++) {
        sum += values[(int) ((start + k) % PERIOD)] * values[(int) ((k * side + column) % PERIOD)];
      }
      if (!(Math.abs(row[column] - sum) <= (Math.abs(sum) + Math.sqrt(side)) / 128)) {
        throw new IllegalStateException(route + " gave " + row[column] + " for " + sum);
      }
    }
  }

  @Override
  public void close() {
    pattern.close();
    a.close();
    b.close();
    c.close();
  }
}

package dev.warpjar.benchmarks.matmul;

import dev.warpjar.Device;
import dev.warpjar.DeviceArray;
import dev.warpjar.blas.MatmulRoute;
import java.util.Arrays;
import java.util.Random;
import java.util.stream.IntStream;

/** Two random matrices and their product. Zeros would draw less power, and run faster. */
final class Matrices implements AutoCloseable {
  /** The numbers repeat after this many, a prime, since making 2^27 on the host takes seconds. */
  private static final int PERIOD = 262_139;

  final DeviceArray a;
  final DeviceArray b;
  final DeviceArray c;

  private final Job job;
  private final DeviceArray pattern;
  private final double[] values;

  Matrices(Device gpu, Job job) {
    this.job = job;
    this.pattern = allocate(gpu, job.type(), PERIOD);
    write(pattern);
    this.values = read(pattern);
    this.a = repeated(allocate(gpu, job.type(), (long) job.m() * job.k()));
    this.b = repeated(allocate(gpu, job.type(), (long) job.k() * job.n()));
    this.c = allocate(gpu, job.typeOfC(), (long) job.m() * job.n());
  }

  private static DeviceArray allocate(Device gpu, String type, long length) {
    return switch (type) {
      case "f16" -> gpu.allocateHalves(length);
      case "bf16" -> gpu.allocateBFloat16s(length);
      case "fp8" -> gpu.allocateE4m3s(length);
      case "int8" -> gpu.allocateBytes(length);
      case "int32" -> gpu.allocateInts(length);
      case "f64" -> gpu.allocateDoubles(length);
      default -> gpu.allocateFloats(length);
    };
  }

  private static void write(DeviceArray array) {
    Random random = new Random(1);
    double[] doubles = new double[PERIOD];
    float[] floats = new float[PERIOD];
    byte[] bytes = new byte[PERIOD];
    for (int i = 0; i < PERIOD; i++) {
      doubles[i] = random.nextGaussian();
      floats[i] = (float) doubles[i];
      bytes[i] = (byte) (24 * doubles[i]);
    }
    switch (array) {
      case DeviceArray.OfHalf it -> it.copyFrom(floats);
      case DeviceArray.OfBFloat16 it -> it.copyFrom(floats);
      case DeviceArray.OfDouble it -> it.copyFrom(doubles);
      case DeviceArray.OfE4m3 it -> it.copyFrom(floats);
      case DeviceArray.OfByte it -> it.copyFrom(bytes);
      default -> array.asFloats().copyFrom(floats);
    }
  }

  private static double[] read(DeviceArray array) {
    return switch (array) {
      case DeviceArray.OfHalf it -> widen(it.toArray());
      case DeviceArray.OfBFloat16 it -> widen(it.toArray());
      case DeviceArray.OfDouble it -> it.toArray();
      case DeviceArray.OfE4m3 it -> widen(it.toArray());
      case DeviceArray.OfInt it -> Arrays.stream(it.toArray()).asDoubleStream().toArray();
      case DeviceArray.OfByte it -> {
        byte[] bytes = it.toArray();
        yield IntStream.range(0, bytes.length).mapToDouble(i -> bytes[i]).toArray();
      }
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
    long start = (job.m() - 1L) * job.k();
    double[] row = read(c.slice((job.m() - 1L) * job.n(), job.n()));
    for (int column = 0; column < job.n(); column += 131) {
      double sum = 0;
      for (long k = 0; k < job.k(); k++) {
        long inB = job.transposesB() ? (long) column * job.k() + k : k * job.n() + column;
        sum += values[(int) ((start + k) % PERIOD)] * values[(int) (inB % PERIOD)];
      }
      if (!(Math.abs(row[column] - sum) <= (Math.abs(sum) + Math.sqrt(job.k())) / 128)) {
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

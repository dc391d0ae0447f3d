package dev.warpjar.blas;

import static org.assertj.core.api.Assertions.fail;

import dev.warpjar.Device;
import dev.warpjar.DeviceArray;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;

/**
 * One product on random data, checked against doubles within the bound that docs/blas.md states. It
 * does its own indexing. Whatever lies between rows or matrices is NaN, and must stay so.
 */
final class Case {
  /** What stands for NaN among whole numbers. */
  private static final int UNUSED = 0x5A5A5A5A;

  final int m;
  final int n;
  final int k;
  boolean transposeA;
  boolean transposeB;
  int padding;
  int offset;
  int batch = 1;
  boolean sharedB;
  double alpha = 1;
  double beta;
  boolean bias;
  Activation activation = Activation.NONE;
  boolean floatOutput;

  /**
   * For 8-bit operands: one of C's types by its number, the scales, and whether B has the other
   * fp8.
   */
  int outputChoice;

  Scales.Kind scales = Scales.Kind.NONE;
  boolean mixesFormats;

  Case(int m, int n, int k) {
    this.m = m;
    this.n = n;
    this.k = k;
  }

  /**
   * Takes its transposes from the index, its alignment from the next bit, and the rest at random.
   */
  static Case varied(int index, int limit) {
    Random random = new Random(index * 7919L);
    boolean aligned = (index & 4) != 0;
    Case it =
        new Case(1 + random.nextInt(limit), 1 + random.nextInt(limit), 1 + random.nextInt(limit));
    it.transposeA = (index & 1) != 0;
    it.transposeB = (index & 2) != 0;
    it.padding = aligned ? -1 : random.nextInt(3);
    it.offset = aligned ? 16 * random.nextInt(2) : random.nextInt(4);
    it.batch = index % 3 == 0 ? 2 : 1;
    it.sharedB = random.nextBoolean();
    it.alpha = random.nextBoolean() ? 1 : -0.75;
    it.beta = random.nextBoolean() ? 0 : 1.5;
    it.bias = random.nextBoolean();
    it.activation = List.of(Activation.values()).get(random.nextInt(3));
    it.floatOutput = random.nextInt(3) == 0;
    it.outputChoice = random.nextInt(12);
    it.scales = List.of(Scales.Kind.values()).get(random.nextInt(5));
    it.mixesFormats = random.nextBoolean();
    return it;
  }

  @SuppressWarnings("ArrayRecordComponent")
  private record Matrix(DeviceArray array, double[] values, int leading, int stride) {
    double at(int matrix, int row, int column) {
      return values[matrix * stride + row * leading + column];
    }
  }

  /** Runs the product and checks it. */
  MatmulRoute check(Device device, Blas blas, Precision type, UnaryOperator<Matmul> options) {
    Precision output = outputOf(type);
    Precision typeB =
        !mixesFormats || !type.isFloat8()
            ? type
            : type == Precision.E4M3 ? Precision.E5M2 : Precision.E4M3;
    boolean exact = output == Precision.I32;
    double alpha = exact ? Math.abs(Math.signum(this.alpha)) : this.alpha;
    double beta = exact ? Math.signum(this.beta) : this.beta;
    Activation activation =
        exact && this.activation == Activation.GELU ? Activation.RELU : this.activation;
    Scales.Kind scales = type.bytes == 1 && !exact ? this.scales : Scales.Kind.NONE;
    List<DeviceArray> owned = new ArrayList<>();
    Random random = new Random(31L * m + n);
    Matrix a = matrix(device, type, transposeA ? k : m, transposeA ? m : k, batch, random, owned);
    Matrix b =
        matrix(
            device,
            typeB,
            transposeB ? n : k,
            transposeB ? k : n,
            sharedB ? 1 : batch,
            random,
            owned);
    Matrix c = matrix(device, output, m, n, batch, beta == 0 ? null : random, owned);
    Matrix added = matrix(device, output, 1, n, 1, random, owned);

    Matmul matmul =
        Matmul.of(m, n, k)
            .withLeadingDimensions(a.leading, b.leading, c.leading)
            .withBatch(batch, a.stride, b.stride, c.stride)
            .withAlpha(alpha)
            .withBeta(beta)
            .withActivation(activation);
    double[] ofRows = {1};
    double[] ofColumns = {1};
    if (scales != Scales.Kind.NONE) {
      Matrix rows = matrix(device, Precision.F32, 1, scales.hasRows() ? m : 1, 1, random, owned);
      Matrix columns =
          matrix(device, Precision.F32, 1, scales.hasColumns() ? n : 1, 1, random, owned);
      ofRows = rows.values;
      ofColumns = columns.values;
      matmul =
          matmul.withScales(
              rows.array.slice(0, scales.hasRows() ? m : 1).asFloats(),
              columns.array.slice(0, scales.hasColumns() ? n : 1).asFloats());
    }
    matmul = transposeA ? matmul.withTransposedA() : matmul;
    matmul = transposeB ? matmul.withTransposedB() : matmul;
    matmul = options.apply(type == Precision.TF32 ? matmul.withTf32() : matmul);
    MatmulRoute route =
        bias
            ? blas.multiply(matmul, a.array, b.array, added.array.slice(0, n), c.array)
            : blas.multiply(matmul, a.array, b.array, c.array);

    double[] found = read(c.array);
    owned.forEach(DeviceArray::close);
    for (int i = 0; i < found.length; i++) {
      int matrix = c.stride == 0 ? 0 : i / c.stride;
      int row = (i - matrix * c.stride) / c.leading;
      int column = (i - matrix * c.stride) % c.leading;
      if (row >= m || column >= n) {
        if (exact ? found[i] != UNUSED : !Double.isNaN(found[i])) {
          fail("%s in %s by %s wrote outside C, at %d", this, type, route, i);
        }
        continue;
      }
      double old = beta == 0 ? 0 : beta * c.at(matrix, row, column);
      double shift = bias ? added.at(0, 0, column) : 0;
      double factor =
          alpha * ofRows[scales.hasRows() ? row : 0] * ofColumns[scales.hasColumns() ? column : 0];
      double sum = old + shift;
      double magnitude = Math.abs(old) + Math.abs(shift);
      for (int step = 0; step < k; step++) {
        double term =
            factor
                * (transposeA ? a.at(matrix, step, row) : a.at(matrix, row, step))
                * (transposeB ? b.at(matrix, column, step) : b.at(matrix, step, column));
        sum += term;
        magnitude += Math.abs(term);
      }
      double bound =
          exact
              ? 0
              : magnitude * relativeBound(type, output) + (output == Precision.F16 ? 0x1p-24 : 0);
      if (!(Math.abs(found[i] - activate(activation, sum)) <= bound)) {
        fail(
            "%s in %s by %s: [%d][%d][%d] is %s, not within %s of %s",
            this, type, route, matrix, row, column, found[i], bound, activate(activation, sum));
      }
    }
    return route;
  }

  private Precision outputOf(Precision type) {
    if (type.bytes == 1) {
      // Unscaled sums of bytes are too large for halves.
      return List.of(
              Precision.BF16, Precision.F32, type == Precision.I8 ? Precision.I32 : Precision.F16)
          .get(outputChoice % 3);
    }
    return floatOutput && type.isHalf() ? Precision.F32 : type;
  }

  private double relativeBound(Precision type, Precision output) {
    double summing =
        switch (type) {
          case F64 -> (k + 4) * 0x1p-52;
          case E4M3, E5M2 -> (k + 8) * 0x1p-23 + 0x1p-8;
          case I8 -> 0x1p-20;
          default -> (k + 4) * 0x1p-23;
        };
    double rounding =
        switch (output) {
          case TF32 -> 0x1p-9;
          case F16 -> 0x1p-10;
          case BF16 -> 0x1p-7;
          default -> 0;
        };
    double gelu = type == Precision.F64 ? 0x1p-50 : 0x1p-16;
    return activation == Activation.GELU ? 1.2 * (summing + rounding) + gelu : summing + rounding;
  }

  private static double activate(Activation activation, double x) {
    return switch (activation) {
      case NONE -> x;
      case RELU -> Math.max(x, 0);
      case GELU -> x / 2 * (1 + Math.tanh(Math.sqrt(2 / Math.PI) * (x + 0.044715 * x * x * x)));
    };
  }

  /** A padding of -1 rounds rows up to 16 elements. Without a generator, every element is NaN. */
  private Matrix matrix(
      Device device,
      Precision type,
      int rows,
      int columns,
      int count,
      Random random,
      List<DeviceArray> owned) {
    int leading = Math.max(1, padding < 0 ? Math.ceilDiv(columns, 16) * 16 : columns + padding);
    int each = rows * leading + (padding > 0 ? padding : 0);
    double[] values = new double[count * each];
    Arrays.fill(values, Double.NaN);
    for (int i = 0; random != null && i < count * rows * columns; i++) {
      int row = i / columns;
      values[row / rows * each + row % rows * leading + i % columns] = random.nextDouble(-1, 1);
    }
    owned.add(type.allocate(device, offset + values.length));
    DeviceArray array = owned.getLast().slice(offset, values.length);
    write(array, values);
    return new Matrix(array, read(array), leading, count == 1 ? 0 : each);
  }

  static void write(DeviceArray array, double[] values) {
    float[] floats = new float[values.length];
    for (int i = 0; i < floats.length; i++) {
      floats[i] = (float) values[i];
    }
    switch (array) {
      case DeviceArray.OfDouble it -> it.copyFrom(values);
      case DeviceArray.OfHalf it -> it.copyFrom(floats);
      case DeviceArray.OfBFloat16 it -> it.copyFrom(floats);
      case DeviceArray.OfE4m3 it -> it.copyFrom(floats);
      case DeviceArray.OfE5m2 it -> it.copyFrom(floats);
      case DeviceArray.OfInt it ->
          it.copyFrom(Arrays.stream(values).mapToInt(Case::whole).toArray());
      case DeviceArray.OfByte it -> {
        byte[] bytes = new byte[values.length];
        for (int i = 0; i < bytes.length; i++) {
          bytes[i] = (byte) whole(values[i]);
        }
        it.copyFrom(bytes);
      }
      default -> array.asFloats().copyFrom(floats);
    }
  }

  private static int whole(double value) {
    return Double.isNaN(value) ? UNUSED : (int) Math.floor(128 * value);
  }

  static double[] read(DeviceArray array) {
    if (array instanceof DeviceArray.OfInt ints) {
      return Arrays.stream(ints.toArray()).asDoubleStream().toArray();
    }
    if (array instanceof DeviceArray.OfByte it) {
      byte[] bytes = it.toArray();
      return IntStream.range(0, bytes.length).mapToDouble(i -> bytes[i]).toArray();
    }
    if (array instanceof DeviceArray.OfDouble doubles) {
      return doubles.toArray();
    }
    float[] floats =
        switch (array) {
          case DeviceArray.OfHalf it -> it.toArray();
          case DeviceArray.OfBFloat16 it -> it.toArray();
          case DeviceArray.OfE4m3 it -> it.toArray();
          case DeviceArray.OfE5m2 it -> it.toArray();
          default -> array.asFloats().toArray();
        };
    double[] values = new double[floats.length];
    Arrays.setAll(values, i -> floats[i]);
    return values;
  }

  @Override
  public String toString() {
    return "%dx%dx%d transposes %s %s padding %d offset %d batch %d beta %s bias %s %s floats %s output %d scales %s mixed %s"
        .formatted(
            m,
            n,
            k,
            transposeA,
            transposeB,
            padding,
            offset,
            batch,
            beta,
            bias,
            activation,
            floatOutput,
            outputChoice % 3,
            scales,
            mixesFormats);
  }
}

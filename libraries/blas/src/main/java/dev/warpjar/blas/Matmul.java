package dev.warpjar.blas;

import dev.warpjar.DeviceArray;
import dev.warpjar.DeviceStream;
import java.util.Objects;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Describes {@code C = activation(alpha op(A) op(B) + beta C + bias)} on row-major matrices, where
 * op(A) is m by k, op(B) is k by n and C is m by n. Immutable: keep one and reuse it, and a product
 * allocates nothing. The order in which the settings are made does not matter.
 */
public final class Matmul {
  final Shape shape;
  final double alpha;
  final double beta;
  final @Nullable DeviceStream stream;
  final @Nullable Scales scales;

  private final Settings settings;

  /** What was asked for. It changes only between being copied and being given to a Matmul. */
  private static final class Settings implements Cloneable {
    int m;
    int n;
    int k;
    boolean transposeA;
    boolean transposeB;
    int @Nullable [] leading;
    int batch = 1;
    long @Nullable [] strides;
    double alpha = 1;
    double beta;
    Activation activation = Activation.NONE;
    boolean tf32;
    @Nullable Scales scales;
    @Nullable MatmulPath path;
    @Nullable DeviceStream stream;

    Settings copy() {
      try {
        return (Settings) clone();
      } catch (CloneNotSupportedException impossible) {
        throw new AssertionError(impossible);
      }
    }

    Storage storage(int operand, int height, int width, boolean transposed) {
      int rows = transposed ? width : height;
      int columns = transposed ? height : width;
      int gap = leading == null ? columns : leading[operand];
      long stride = batch <= 1 ? 0 : strides == null ? (long) rows * gap : strides[operand];
      return new Storage(rows, columns, transposed, gap, batch, stride);
    }
  }

  private Matmul(Settings s) {
    this.settings = s;
    this.alpha = s.alpha;
    this.beta = s.beta;
    this.scales = s.scales;
    this.stream = s.stream;
    this.shape =
        new Shape(
            s.storage(0, s.m, s.k, s.transposeA),
            s.storage(1, s.k, s.n, s.transposeB),
            s.storage(2, s.m, s.n, false),
            new Storage(1, s.n, false, s.n, 1, 0),
            s.activation,
            s.tf32,
            s.path);
  }

  private Matmul with(Consumer<Settings> change) {
    Settings changed = settings.copy();
    change.accept(changed);
    return new Matmul(changed);
  }

  /**
   * Describes {@code C = A B} on the default stream, for one densely stored matrix each.
   *
   * @throws IllegalArgumentException if a size is negative
   */
  public static Matmul of(int m, int n, int k) {
    if (m < 0 || n < 0 || k < 0) {
      throw new IllegalArgumentException(
          "A product cannot have m = %d, n = %d, k = %d. Check the sizes for overflow."
              .formatted(m, n, k));
    }
    Settings s = new Settings();
    s.m = m;
    s.n = n;
    s.k = k;
    return new Matmul(s);
  }

  /** Returns a copy in which A is stored as k rows of m. */
  public Matmul withTransposedA() {
    return with(s -> s.transposeA = true);
  }

  /** Returns a copy in which B is stored as n rows of k, as a linear layer's weights are. */
  public Matmul withTransposedB() {
    return with(s -> s.transposeB = true);
  }

  /**
   * Returns a copy with this many elements from each stored row to the next. {@link Blas#multiply}
   * refuses one that is shorter than its row.
   */
  public Matmul withLeadingDimensions(int lda, int ldb, int ldc) {
    return with(s -> s.leading = new int[] {lda, ldb, ldc});
  }

  /**
   * Returns a copy for several products, whose matrices follow one another in each array. They
   * share the bias.
   *
   * @throws IllegalArgumentException if the count is negative
   */
  public Matmul withBatch(int count) {
    return withBatch(count, null);
  }

  /**
   * As {@link #withBatch(int)}, with this many elements from each matrix to the next. With a stride
   * of 0, all the products share that A or B.
   *
   * @throws IllegalArgumentException if any of these is negative
   */
  public Matmul withBatch(int count, long strideA, long strideB, long strideC) {
    if (strideA < 0 || strideB < 0 || strideC < 0) {
      throw new IllegalArgumentException(
          "A batch cannot have the strides %d, %d and %d. Give 0 or more."
              .formatted(strideA, strideB, strideC));
    }
    return withBatch(count, new long[] {strideA, strideB, strideC});
  }

  private Matmul withBatch(int count, long @Nullable [] strides) {
    if (count < 0) {
      throw new IllegalArgumentException(
          "A batch cannot have " + count + " products. Give 0 or more.");
    }
    return with(
        s -> {
          s.batch = count;
          s.strides = strides;
        });
  }

  /** Returns a copy with this factor in place of 1. If it is 0, A and B are not read. */
  public Matmul withAlpha(double alpha) {
    return with(s -> s.alpha = alpha);
  }

  /** Returns a copy with this factor in place of 0. While it is 0, C is not read. */
  public Matmul withBeta(double beta) {
    return with(s -> s.beta = beta);
  }

  /**
   * Returns a copy for 8-bit operands that stand for their values times these factors, which are
   * read on the device when the product runs. A has one factor, or one for each row of op(A). B has
   * one, or one for each column of op(B). A batch shares them.
   */
  public Matmul withScales(DeviceArray.OfFloat ofA, DeviceArray.OfFloat ofB) {
    var both = new Scales(Objects.requireNonNull(ofA, "ofA"), Objects.requireNonNull(ofB, "ofB"));
    return with(s -> s.scales = both);
  }

  /** Returns a copy that applies this function last. */
  public Matmul withActivation(Activation activation) {
    return with(s -> s.activation = Objects.requireNonNull(activation, "activation"));
  }

  /**
   * Returns a copy that may cut floats to 11 significant bits, so that tensor cores can multiply
   * them. It changes nothing for other element types.
   */
  public Matmul withTf32() {
    return with(s -> s.tf32 = true);
  }

  /** Returns a copy that takes this path or fails. */
  public Matmul via(MatmulPath path) {
    return with(s -> s.path = Objects.requireNonNull(path, "path"));
  }

  /** Returns a copy that runs on this stream. */
  public Matmul on(DeviceStream stream) {
    return with(s -> s.stream = Objects.requireNonNull(stream, "stream"));
  }

  @Override
  public String toString() {
    return shape.toString();
  }
}

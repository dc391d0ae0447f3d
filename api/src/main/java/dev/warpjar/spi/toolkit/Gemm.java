package dev.warpjar.spi.toolkit;

import java.util.Optional;

/**
 * A handle of cuBLAS or cuBLASLt. Everything here is in the libraries' own terms, so matrices are
 * column-major. The caller makes one call at a time on a handle and its plans. A failure is a
 * {@link dev.warpjar.model.WarpjarException} that names the call and its status.
 */
public interface Gemm extends AutoCloseable {
  /** The two libraries. */
  enum Library {
    CUBLAS,
    CUBLAS_LT
  }

  /** The type of a matrix's elements. */
  enum Element {
    F16,
    BF16,
    F32,
    F64,
    E4M3,
    E5M2,
    I8,
    I32
  }

  /** The arithmetic, which also gives alpha and beta their type. */
  enum Compute {
    F32,
    TF32,
    F64,
    I32
  }

  /** The floats on the device that multiply fp8 operands. */
  enum Scaling {
    NONE,
    /** One for A and one for B. */
    WHOLE,
    /** One for each row of op(A), and one for each column of op(B). */
    VECTORS
  }

  /** What is applied last. GELU is the tanh form. */
  enum Activation {
    NONE,
    RELU,
    GELU
  }

  /**
   * One operand as it is stored.
   *
   * @param stride the elements from one matrix of a batch to the next
   * @param alignment a power of two, up to 256, that divides the address of each of its columns
   */
  record Matrix(Element element, boolean transposed, int leading, long stride, int alignment) {}

  /**
   * {@code C = activation(alpha op(A) op(B) + beta C + bias)}, where C is m by n and no size is 0.
   *
   * @param biasAlignment that of the m elements of the bias, or 0 if there is none
   */
  record Problem(
      int m,
      int n,
      int k,
      int batch,
      Matrix a,
      Matrix b,
      Matrix c,
      Compute compute,
      int biasAlignment,
      Activation activation,
      Scaling scaling) {
    /** Describes one without scales. */
    public Problem(
        int m,
        int n,
        int k,
        int batch,
        Matrix a,
        Matrix b,
        Matrix c,
        Compute compute,
        int biasAlignment,
        Activation activation) {
      this(m, n, k, batch, a, b, c, compute, biasAlignment, activation, Scaling.NONE);
    }
  }

  /** The library's ways to compute one problem, numbered from the one that it expects to win. */
  interface Plan extends AutoCloseable {
    /** Returns how many ways there are, which is at least one. */
    int candidates();

    /** Returns the device memory that a candidate needs while it runs. */
    long workspaceBytes(int candidate);

    /** Gives the device addresses of the scales, before each run of a problem that has them. */
    default void useScales(long ofA, long ofB) {
      throw new UnsupportedOperationException("This plan takes no scales.");
    }

    /**
     * Queues the product, and allocates nothing. The operands are device addresses, and the
     * workspace is aligned to 256 bytes.
     */
    void run(
        int candidate,
        double alpha,
        long a,
        long b,
        double beta,
        long c,
        long bias,
        long workspace,
        long stream);

    /** Frees the plan. Work that it has queued is not affected. */
    @Override
    void close();
  }

  /**
   * Plans a problem, unless the library has no way to compute it. Equal problems give the same
   * candidates in the same order, on every handle of one device.
   */
  Optional<Plan> plan(Problem problem, long maxWorkspaceBytes);

  /** Destroys the handle, after its plans. The library may wait for the device to fall idle. */
  @Override
  void close();
}

package dev.warpjar.blas;

import org.jspecify.annotations.Nullable;

/** The part of a {@link Matmul} that a plan depends on. */
record Shape(
    Storage a,
    Storage b,
    Storage c,
    Storage bias,
    Activation activation,
    boolean tf32,
    @Nullable MatmulPath demandedPath) {

  int m() {
    return c.rows();
  }

  int n() {
    return c.columns();
  }

  int k() {
    return a.transposed() ? a.rows() : a.columns();
  }

  int batch() {
    return c.count();
  }

  @Override
  public String toString() {
    return "m = %d, n = %d, k = %d".formatted(m(), n(), k())
        + (batch() == 1 ? "" : ", batch of " + batch());
  }
}

package dev.warpjar.blas;

import dev.warpjar.blas.kernels.MatmulLayout;
import dev.warpjar.spi.toolkit.Gemm;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * All that a plan depends on. A lane refills one key for each look-up, and stores only copies.
 *
 * <p>Alignments are part of it because cuBLASLt picks kernels that rely on them.
 */
final class PlanKey {
  Shape shape = Matmul.of(0, 0, 0).shape;
  Precision input = Precision.F32;

  /** The type of B, which differs from A's only between the formats of fp8. */
  Precision inputB = Precision.F32;

  Precision output = Precision.F32;
  Scales.Kind scales = Scales.Kind.NONE;

  /** Whether both arrays of scales start at multiples of 16 bytes. */
  boolean areScalesAligned;

  int alignmentA;
  int alignmentB;
  int alignmentC;

  /** Zero if there is no bias. */
  int alignmentBias;

  /** Whether k or alpha is 0, so that A and B must not be read. */
  boolean productIsZero;

  PlanKey copy() {
    PlanKey copy = new PlanKey();
    copy.shape = shape;
    copy.input = input;
    copy.inputB = inputB;
    copy.output = output;
    copy.scales = scales;
    copy.areScalesAligned = areScalesAligned;
    copy.alignmentA = alignmentA;
    copy.alignmentB = alignmentB;
    copy.alignmentC = alignmentC;
    copy.alignmentBias = alignmentBias;
    copy.productIsZero = productIsZero;
    return copy;
  }

  boolean hasEpilogue() {
    return alignmentBias != 0 || shape.activation() != Activation.NONE;
  }

  /**
   * Restates the product for a column-major library, which sees each of our matrices transposed and
   * so computes C' = B' A'. That also puts the bias along the only dimension that it can fuse.
   */
  Gemm.Problem columnMajor(boolean withEpilogue) {
    Gemm.Activation activation =
        switch (withEpilogue ? shape.activation() : Activation.NONE) {
          case NONE -> Gemm.Activation.NONE;
          case RELU -> Gemm.Activation.RELU;
          case GELU -> Gemm.Activation.GELU;
        };
    return new Gemm.Problem(
        shape.n(),
        shape.m(),
        shape.k(),
        shape.batch(),
        matrix(shape.b(), inputB, alignmentB),
        matrix(shape.a(), input, alignmentA),
        matrix(shape.c(), output, alignmentC),
        input.compute,
        withEpilogue ? alignmentBias : 0,
        activation,
        switch (scales) {
          case NONE -> Gemm.Scaling.NONE;
          case WHOLE -> Gemm.Scaling.WHOLE;
          case ROWS, COLUMNS, ROWS_AND_COLUMNS -> Gemm.Scaling.VECTORS;
        });
  }

  /** Restates the product for our own kernels. Without {@code multiplies}, k is 0. */
  MatmulLayout layout(boolean multiplies, boolean smallTiles) {
    int activation =
        switch (shape.activation()) {
          case NONE -> 0;
          case RELU -> 1;
          case GELU -> 2;
        };
    return new MatmulLayout(
        shape.a().stride(),
        shape.b().stride(),
        shape.c().stride(),
        shape.m(),
        shape.n(),
        multiplies ? shape.k() : 0,
        shape.a().leading(),
        shape.b().leading(),
        shape.c().leading(),
        activation,
        input.code(),
        inputB.code(),
        output.code(),
        shape.a().transposed(),
        shape.b().transposed(),
        alignmentBias != 0,
        scales.hasRows(),
        scales.hasColumns(),
        smallTiles);
  }

  private static Gemm.Matrix matrix(Storage storage, Precision type, int alignment) {
    return new Gemm.Matrix(
        type.element, storage.transposed(), storage.leading(), storage.stride(), alignment);
  }

  /** Packs everything but the shape. An alignment needs nine bits. */
  private long traits() {
    long alignments = (alignmentA * 512L + alignmentB) * 512 + alignmentC;
    return (alignments * 512 + alignmentBias) * 4
        + (areScalesAligned ? 2 : 0)
        + (productIsZero ? 1 : 0);
  }

  @Override
  public boolean equals(Object other) {
    return other instanceof PlanKey key
        && traits() == key.traits()
        && input == key.input
        && inputB == key.inputB
        && scales == key.scales
        && output == key.output
        && shape.equals(key.shape);
  }

  @Override
  public int hashCode() {
    return (shape.hashCode() * 31 + Long.hashCode(traits())) * 31 + input.hashCode();
  }

  /** Has all that {@link #equals} compares, and is the same in every run. */
  @Override
  public String toString() {
    return Stream.of(
            shape,
            shape.a(),
            shape.a().transposed(),
            shape.b(),
            shape.b().transposed(),
            shape.c(),
            shape.activation(),
            shape.demandedPath(),
            input,
            inputB,
            output,
            scales,
            traits())
        .map(String::valueOf)
        .collect(Collectors.joining("; "));
  }
}

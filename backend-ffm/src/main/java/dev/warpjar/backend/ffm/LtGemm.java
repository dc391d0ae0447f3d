package dev.warpjar.backend.ffm;

import static dev.warpjar.backend.ffm.Libcuda.NO_CONTEXT;

import dev.warpjar.spi.toolkit.Gemm;
import java.util.Optional;

/** A cuBLASLt handle. */
final class LtGemm implements Gemm {
  final Libcublas blas;
  final long context;
  final long handle;
  final Libcublas.Scalars scalars = new Libcublas.Scalars();

  private final long[] setAttribute = WideDowncall.padded();

  LtGemm(Libcublas blas, long context) {
    this.blas = blas;
    this.context = context;
    this.handle = blas.create(context, BlasSymbol.LT_CREATE);
  }

  @Override
  public Optional<Plan> plan(Problem problem, long maxWorkspaceBytes) {
    LtPlan plan = new LtPlan(this, problem);
    try {
      plan.describe();
      plan.findCandidates(maxWorkspaceBytes);
      return plan.candidates() == 0 ? Optional.empty() : Optional.of(plan);
    } finally {
      if (plan.candidates() == 0) {
        plan.close();
      }
    }
  }

  /** Sets an attribute of any kind of descriptor. Allocates nothing. */
  void set(BlasSymbol setter, long descriptor, int attribute, long value, int bytes) {
    scalars.setAttribute(value);
    setAttribute[0] = descriptor;
    setAttribute[1] = attribute;
    setAttribute[2] = scalars.attribute;
    setAttribute[3] = bytes;
    Libcublas.check(setter, blas.attempt(NO_CONTEXT, setter, setAttribute));
  }

  /** Destroys a descriptor, if it was created. Nobody could act on a failure. */
  void destroy(BlasSymbol destroyer, long descriptor) {
    if (descriptor != 0) {
      blas.attempt(NO_CONTEXT, destroyer, Libcublas.arguments(destroyer, descriptor));
    }
  }

  @Override
  public void close() {
    blas.attempt(
        context, BlasSymbol.LT_DESTROY, Libcublas.arguments(BlasSymbol.LT_DESTROY, handle));
  }
}

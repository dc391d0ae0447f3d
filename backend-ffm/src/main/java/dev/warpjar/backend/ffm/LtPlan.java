package dev.warpjar.backend.ffm;

import static dev.warpjar.backend.ffm.BlasSymbol.HEURISTIC;
import static dev.warpjar.backend.ffm.BlasSymbol.LAYOUT_SET;
import static dev.warpjar.backend.ffm.BlasSymbol.MATMUL;
import static dev.warpjar.backend.ffm.BlasSymbol.OPERATION_SET;
import static dev.warpjar.backend.ffm.BlasSymbol.PREFERENCE_SET;
import static dev.warpjar.backend.ffm.Libcublas.code;
import static dev.warpjar.backend.ffm.Libcuda.NO_CONTEXT;
import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import dev.warpjar.spi.toolkit.Gemm;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;

/** cuBLASLt's descriptors of one problem, and the algorithms that its heuristic offers. */
final class LtPlan implements Gemm.Plan {
  private static final int MAX_CANDIDATES = 8;

  private static final int OPERATION_TRANSPOSE_A = 3;
  private static final int OPERATION_TRANSPOSE_B = 4;
  private static final int OPERATION_EPILOGUE = 7;
  private static final int OPERATION_BIAS = 8;
  private static final int OPERATION_SCALE_A = 17;
  private static final int OPERATION_SCALE_B = 18;
  private static final int OPERATION_SCALE_MODE_A = 31;
  private static final int OPERATION_SCALE_MODE_B = 32;
  private static final int SCALE_BY_OUTER_VECTOR = 3;
  private static final int EPILOGUE_DEFAULT = 1;
  private static final int EPILOGUE_RELU = 2;
  private static final int EPILOGUE_BIAS = 4;
  private static final int EPILOGUE_GELU = 32;
  private static final int LAYOUT_BATCH_COUNT = 5;
  private static final int LAYOUT_BATCH_STRIDE = 6;
  private static final int PREFERENCE_MAX_WORKSPACE = 1;
  private static final int PREFERENCE_REDUCTIONS = 3;
  private static final int PREFERENCE_ALIGNMENT_A = 5;

  /** The other schemes round partial sums to the type of C. */
  private static final int REDUCE_IN_COMPUTE_TYPE = 2;

  // cublasLtMatmulHeuristicResult_t, which starts with the algorithm.
  private static final int RESULT_BYTES = 96;
  private static final int RESULT_WORKSPACE = 64;

  private final LtGemm lt;
  private final Gemm.Problem problem;
  private final MemorySegment results = Arena.ofAuto().allocate(MAX_CANDIDATES * RESULT_BYTES, 8);
  private final long[] call = WideDowncall.padded();
  private long operation;
  private long layoutA;
  private long layoutB;
  private long layoutC;
  private int candidates;

  LtPlan(LtGemm lt, Gemm.Problem problem) {
    this.lt = lt;
    this.problem = problem;
  }

  void describe() {
    Gemm.Element scale =
        switch (problem.compute()) {
          case F32, TF32 -> Gemm.Element.F32;
          case F64 -> Gemm.Element.F64;
          case I32 -> Gemm.Element.I32;
        };
    operation =
        lt.blas.create(
            NO_CONTEXT, BlasSymbol.OPERATION_CREATE, code(problem.compute()), code(scale));
    lt.set(OPERATION_SET, operation, OPERATION_TRANSPOSE_A, Libcublas.operation(problem.a()), 4);
    lt.set(OPERATION_SET, operation, OPERATION_TRANSPOSE_B, Libcublas.operation(problem.b()), 4);
    lt.set(OPERATION_SET, operation, OPERATION_EPILOGUE, epilogue(), 4);
    // The heuristic takes the bias's alignment from this pointer, which it does not follow.
    lt.set(OPERATION_SET, operation, OPERATION_BIAS, problem.biasAlignment(), 8);
    if (problem.scaling() != Gemm.Scaling.NONE) {
      // Nor does it follow these.
      useScales(16, 16);
    }
    if (problem.scaling() == Gemm.Scaling.VECTORS) {
      lt.set(OPERATION_SET, operation, OPERATION_SCALE_MODE_A, SCALE_BY_OUTER_VECTOR, 4);
      lt.set(OPERATION_SET, operation, OPERATION_SCALE_MODE_B, SCALE_BY_OUTER_VECTOR, 4);
    }

    layoutA = createLayout(problem.a(), problem.m(), problem.k());
    layoutB = createLayout(problem.b(), problem.k(), problem.n());
    layoutC = createLayout(problem.c(), problem.m(), problem.n());
    if (problem.batch() > 1) {
      setBatch(layoutA, problem.a());
      setBatch(layoutB, problem.b());
      setBatch(layoutC, problem.c());
    }
  }

  /** Returns a {@code cublasLtEpilogue_t}, whose values are flags except for the default. */
  private int epilogue() {
    int bias = problem.biasAlignment() == 0 ? 0 : EPILOGUE_BIAS;
    return switch (problem.activation()) {
      case NONE -> bias == 0 ? EPILOGUE_DEFAULT : bias;
      case RELU -> EPILOGUE_RELU | bias;
      case GELU -> EPILOGUE_GELU | bias;
    };
  }

  private long createLayout(Gemm.Matrix matrix, int rows, int columns) {
    return lt.blas.create(
        NO_CONTEXT,
        BlasSymbol.LAYOUT_CREATE,
        code(matrix.element()),
        matrix.transposed() ? columns : rows,
        matrix.transposed() ? rows : columns,
        matrix.leading());
  }

  private void setBatch(long layout, Gemm.Matrix matrix) {
    lt.set(LAYOUT_SET, layout, LAYOUT_BATCH_COUNT, problem.batch(), 4);
    lt.set(LAYOUT_SET, layout, LAYOUT_BATCH_STRIDE, matrix.stride(), 8);
  }

  void findCandidates(long maxWorkspaceBytes) {
    long preference = lt.blas.create(NO_CONTEXT, BlasSymbol.PREFERENCE_CREATE);
    try (Arena arena = Arena.ofConfined()) {
      lt.set(PREFERENCE_SET, preference, PREFERENCE_MAX_WORKSPACE, maxWorkspaceBytes, 8);
      lt.set(PREFERENCE_SET, preference, PREFERENCE_REDUCTIONS, REDUCE_IN_COMPUTE_TYPE, 4);
      Gemm.Matrix[] abcd = {problem.a(), problem.b(), problem.c(), problem.c()};
      for (int i = 0; i < abcd.length; i++) {
        lt.set(PREFERENCE_SET, preference, PREFERENCE_ALIGNMENT_A + i, abcd[i].alignment(), 4);
      }
      MemorySegment count = arena.allocate(JAVA_INT);
      long[] query =
          Libcublas.arguments(
              HEURISTIC,
              lt.handle,
              operation,
              layoutA,
              layoutB,
              layoutC,
              layoutC,
              preference,
              MAX_CANDIDATES,
              results.address(),
              count.address());
      int status = lt.blas.attempt(lt.context, HEURISTIC, query);
      if (!meansNoAlgorithm(status)) {
        Libcublas.check(HEURISTIC, status);
        candidates = count.get(JAVA_INT, 0);
      }
    } finally {
      lt.destroy(BlasSymbol.PREFERENCE_DESTROY, preference);
    }
  }

  private static boolean meansNoAlgorithm(int status) {
    return status == Libcublas.NOT_SUPPORTED
        || status == Libcublas.INVALID_VALUE
        || status == Libcublas.ARCH_MISMATCH;
  }

  @Override
  public int candidates() {
    return candidates;
  }

  @Override
  public long workspaceBytes(int candidate) {
    return results.get(JAVA_LONG, (long) candidate * RESULT_BYTES + RESULT_WORKSPACE);
  }

  @Override
  public void useScales(long ofA, long ofB) {
    lt.set(OPERATION_SET, operation, OPERATION_SCALE_A, ofA, 8);
    lt.set(OPERATION_SET, operation, OPERATION_SCALE_B, ofB, 8);
  }

  @Override
  public void run(
      int candidate,
      double alpha,
      long a,
      long b,
      double beta,
      long c,
      long bias,
      long workspace,
      long stream) {
    if (problem.biasAlignment() != 0) {
      lt.set(OPERATION_SET, operation, OPERATION_BIAS, bias, 8);
    }
    lt.scalars.setFactors(problem.compute(), alpha, beta);
    call[0] = lt.handle;
    call[1] = operation;
    call[2] = lt.scalars.alpha;
    call[3] = a;
    call[4] = layoutA;
    call[5] = b;
    call[6] = layoutB;
    call[7] = lt.scalars.beta;
    call[8] = c;
    call[9] = layoutC;
    call[10] = c;
    call[11] = layoutC;
    call[12] = results.address() + (long) candidate * RESULT_BYTES;
    call[13] = workspace;
    call[14] = workspaceBytes(candidate);
    call[15] = stream;
    Libcublas.check(MATMUL, lt.blas.attempt(lt.context, MATMUL, call));
  }

  @Override
  public void close() {
    lt.destroy(BlasSymbol.OPERATION_DESTROY, operation);
    lt.destroy(BlasSymbol.LAYOUT_DESTROY, layoutA);
    lt.destroy(BlasSymbol.LAYOUT_DESTROY, layoutB);
    lt.destroy(BlasSymbol.LAYOUT_DESTROY, layoutC);
  }
}

package dev.warpjar.backend.ffm;

import static dev.warpjar.backend.ffm.Libcublas.code;
import static dev.warpjar.backend.ffm.Libcublas.operation;

import dev.warpjar.spi.toolkit.Gemm;
import dev.warpjar.spi.toolkit.Gemm.Element;
import java.util.Optional;
import java.util.Set;
import java.util.stream.LongStream;

/** {@code cublasGemmEx}, which chooses its own kernel and has no epilogue. */
final class CublasGemm implements Gemm {
  private static final int DISALLOW_REDUCED_PRECISION_REDUCTION = 16;
  private static final int DEFAULT_ALGORITHM = -1;
  private static final long WORKSPACE_BYTES = 4 << 20;

  private final Libcublas blas;
  private final long context;
  private final long handle;
  private final Libcublas.Scalars scalars = new Libcublas.Scalars();

  CublasGemm(Libcublas blas, long context) {
    this.blas = blas;
    this.context = context;
    this.handle = blas.create(context, BlasSymbol.CREATE);
    try {
      blas.call(context, BlasSymbol.SET_MATH_MODE, handle, DISALLOW_REDUCED_PRECISION_REDUCTION);
    } catch (RuntimeException e) {
      close();
      throw e;
    }
  }

  @Override
  public Optional<Plan> plan(Problem problem, long maxWorkspaceBytes) {
    // It has no fp8, and says only when it runs which bytes it cannot multiply.
    boolean hasBytes =
        Set.of(Element.E4M3, Element.E5M2, Element.I8).contains(problem.a().element());
    return hasBytes || problem.biasAlignment() != 0 || problem.activation() != Activation.NONE
        ? Optional.empty()
        : Optional.of(new Call(problem, Math.min(maxWorkspaceBytes, WORKSPACE_BYTES)));
  }

  @Override
  public void close() {
    blas.attempt(context, BlasSymbol.DESTROY, Libcublas.arguments(BlasSymbol.DESTROY, handle));
  }

  private final class Call implements Plan {
    private static final int A = 7;

    private final Compute compute;
    private final long workspaceBytes;
    private final BlasSymbol function;
    private final long[] arguments;
    private final long[] setStream = Libcublas.arguments(BlasSymbol.SET_STREAM, handle, 0);
    private final long[] setWorkspace;
    private final int wordsPerMatrix;

    Call(Problem p, long workspaceBytes) {
      boolean batched = p.batch() > 1;
      this.compute = p.compute();
      this.workspaceBytes = workspaceBytes;
      this.function = batched ? BlasSymbol.GEMM_STRIDED_BATCHED : BlasSymbol.GEMM;
      this.wordsPerMatrix = batched ? 4 : 3;
      this.setWorkspace = Libcublas.arguments(BlasSymbol.SET_WORKSPACE, handle, 0, workspaceBytes);

      LongStream.Builder words = LongStream.builder().add(handle);
      words.add(operation(p.a())).add(operation(p.b())).add(p.m()).add(p.n()).add(p.k());
      add(words.add(scalars.alpha), p.a(), batched);
      add(words, p.b(), batched);
      add(words.add(scalars.beta), p.c(), batched);
      if (batched) {
        words.add(p.batch());
      }
      words.add(code(compute)).add(DEFAULT_ALGORITHM);
      this.arguments = Libcublas.arguments(function, words.build().toArray());
    }

    private static void add(LongStream.Builder words, Matrix matrix, boolean batched) {
      words.add(0).add(code(matrix.element())).add(matrix.leading());
      if (batched) {
        words.add(matrix.stride());
      }
    }

    @Override
    public int candidates() {
      return 1;
    }

    @Override
    public long workspaceBytes(int candidate) {
      return workspaceBytes;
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
      // Setting the stream forgets the workspace, so it comes first.
      setStream[1] = stream;
      call(BlasSymbol.SET_STREAM, setStream);
      setWorkspace[1] = workspace;
      call(BlasSymbol.SET_WORKSPACE, setWorkspace);
      scalars.setFactors(compute, alpha, beta);
      arguments[A] = a;
      arguments[A + wordsPerMatrix] = b;
      arguments[A + 2 * wordsPerMatrix + 1] = c;
      call(function, arguments);
    }

    private void call(BlasSymbol symbol, long[] words) {
      Libcublas.check(symbol, blas.attempt(context, symbol, words));
    }

    @Override
    public void close() {}
  }
}

package dev.warpjar.backend.ffm;

import static dev.warpjar.spi.toolkit.Gemm.Element.BF16;
import static dev.warpjar.spi.toolkit.Gemm.Element.F16;
import static dev.warpjar.spi.toolkit.Gemm.Element.F32;
import static dev.warpjar.spi.toolkit.Gemm.Element.F64;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.warpjar.model.DeviceOutOfMemoryException;
import dev.warpjar.spi.toolkit.Gemm;
import dev.warpjar.spi.toolkit.Gemm.Activation;
import dev.warpjar.spi.toolkit.Gemm.Compute;
import dev.warpjar.spi.toolkit.Gemm.Element;
import dev.warpjar.spi.toolkit.Gemm.Matrix;
import dev.warpjar.spi.toolkit.Gemm.Problem;
import java.nio.file.Path;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What arrives in C. The numbers are those of cublas_api.h and cublasLt.h. */
class GemmBindingTest {
  private static MockInstallation mocks;
  private static FfmCudaLibraries libraries;

  @BeforeAll
  static void compile(@TempDir Path folder) throws Exception {
    mocks = new MockInstallation(folder);
    libraries = MockInstallation.search(mocks.install());
  }

  private static Problem problem(
      int m, int batch, Element in, Element out, Compute compute, Activation activation) {
    return new Problem(
        m,
        6,
        7,
        batch,
        new Matrix(in, true, 11, 5_000_000_000L, 2),
        new Matrix(in, false, 12, 0, 4),
        new Matrix(out, false, m, 300, 16),
        compute,
        activation == Activation.NONE ? 0 : 8,
        activation);
  }

  private static void run(Gemm.Library library, Problem problem, int candidate) throws Exception {
    mocks.calls();
    try (Gemm gemm = libraries.open(library, 1);
        Gemm.Plan plan = gemm.plan(problem, 4096).orElseThrow()) {
      plan.run(candidate, 1.5, 0xa00000000L, 0xb, -2, 0xc, 0xb1a5, 0xf00, 0x500000005L);
    }
  }

  @Test
  void gemmEx() throws Exception {
    run(Gemm.Library.CUBLAS, problem(5, 1, F16, F32, Compute.F32, Activation.NONE), 0);

    assertThat(mocks.calls())
        .containsExactly(
            "cublasSetMathMode(b00000001, 16)",
            "cublasSetStream_v2(b00000001, 500000005)",
            "cublasSetWorkspace_v2(b00000001, f00, 4096)",
            "cublasGemmEx(b00000001, 1 0, 5 6 7, 1.5, a00000000 2 11, b 2 12, -2, c 0 5, 68, -1)",
            "cublasDestroy_v2(b00000001)");
  }

  @Test
  void stridedBatches() throws Exception {
    run(Gemm.Library.CUBLAS, problem(5, 3, F64, F64, Compute.F64, Activation.NONE), 0);

    assertThat(mocks.calls())
        .contains(
            "cublasGemmStridedBatchedEx(b00000001, 1 0, 5 6 7, 1.5, a00000000 1 11 5000000000,"
                + " b 1 12 0, -2, c 1 5 300, 3, 70, -1)");
  }

  @Test
  void ltMatmul() throws Exception {
    run(Gemm.Library.CUBLAS_LT, problem(5, 3, BF16, BF16, Compute.F32, Activation.GELU), 2);

    assertThat(mocks.calls())
        .containsSubsequence(
            "cublasLtMatmulDescCreate(68, 0)",
            "cublasLtMatmulDescSetAttribute(13, 3, 1 in 4)",
            "cublasLtMatmulDescSetAttribute(13, 4, 0 in 4)",
            "cublasLtMatmulDescSetAttribute(13, 7, 24 in 4)",
            "cublasLtMatrixLayoutCreate(14, 7, 5, 11)",
            "cublasLtMatrixLayoutCreate(14, 7, 6, 12)",
            "cublasLtMatrixLayoutCreate(14, 5, 6, 5)",
            "cublasLtMatrixLayoutSetAttribute(11, 5, 3 in 4)",
            "cublasLtMatrixLayoutSetAttribute(11, 6, 12a05f200 in 8)",
            "cublasLtMatmulPreferenceSetAttribute(14, 1, 1000 in 8)",
            "cublasLtMatmulPreferenceSetAttribute(14, 5, 2 in 4)",
            "cublasLtMatmulPreferenceSetAttribute(14, 6, 4 in 4)",
            "cublasLtMatmulPreferenceSetAttribute(14, 8, 10 in 4)",
            "cublasLtMatmulPreferenceDestroy(14)",
            "cublasLtMatmulDescSetAttribute(13, 8, b1a5 in 8)",
            "cublasLtMatmul(b00000002, 13, 1.5, a00000000 11, b 12, -2, c 5, c 5, 102, f00 2000,"
                + " 500000005)",
            "cublasLtMatmulDescDestroy(13)",
            "cublasLtMatrixLayoutDestroy(11)",
            "cublasLtDestroy(b00000002)");
  }

  @Test
  void aProblemWithoutAnAlgorithmLeavesNoDescriptors() throws Exception {
    try (Gemm gemm = libraries.open(Gemm.Library.CUBLAS_LT, 1)) {
      mocks.calls();
      assertThat(gemm.plan(problem(1515, 1, F32, F32, Compute.TF32, Activation.RELU), 0)).isEmpty();
      assertThat(mocks.calls()).filteredOn(call -> call.contains("Destroy")).hasSize(5);
    }
  }

  @Test
  void statusesBecomeExceptions() {
    assertThatThrownBy(
            () ->
                run(
                    Gemm.Library.CUBLAS,
                    problem(1515, 1, F32, F32, Compute.F32, Activation.NONE),
                    0))
        .hasMessage("cublasGemmEx returned CUBLAS_STATUS_NOT_SUPPORTED (15)");
    assertThatThrownBy(
            () ->
                run(
                    Gemm.Library.CUBLAS,
                    problem(303, 1, F32, F32, Compute.F32, Activation.NONE),
                    0))
        .isInstanceOf(DeviceOutOfMemoryException.class);
  }

  @Test
  void fp8WithScales() throws Exception {
    Problem plain = problem(5, 1, Element.E4M3, BF16, Compute.F32, Activation.NONE);
    Matrix b = new Matrix(Element.E5M2, false, 12, 0, 4);
    var scaled =
        new Problem(
            5,
            6,
            7,
            1,
            plain.a(),
            b,
            plain.c(),
            Compute.F32,
            0,
            Activation.NONE,
            Gemm.Scaling.VECTORS);
    mocks.calls();

    try (Gemm gemm = libraries.open(Gemm.Library.CUBLAS_LT, 1);
        Gemm.Plan plan = gemm.plan(scaled, 4096).orElseThrow()) {
      plan.useScales(0xa00000000L, 0xb00000000L);
    }

    assertThat(mocks.calls())
        .containsSubsequence(
            "cublasLtMatmulDescSetAttribute(13, 31, 3 in 4)",
            "cublasLtMatmulDescSetAttribute(13, 32, 3 in 4)",
            "cublasLtMatrixLayoutCreate(28, 7, 5, 11)",
            "cublasLtMatrixLayoutCreate(29, 7, 6, 12)",
            "cublasLtMatmulDescSetAttribute(13, 17, a00000000 in 8)",
            "cublasLtMatmulDescSetAttribute(13, 18, b00000000 in 8)");
  }

  @Test
  void bytesIntoInts() throws Exception {
    run(
        Gemm.Library.CUBLAS_LT,
        problem(5, 1, Element.I8, Element.I32, Compute.I32, Activation.NONE),
        0);

    assertThat(mocks.calls())
        .contains(
            "cublasLtMatmulDescCreate(72, 10)",
            "cublasLtMatrixLayoutCreate(3, 7, 5, 11)",
            "cublasLtMatrixLayoutCreate(10, 5, 6, 5)");
  }
}

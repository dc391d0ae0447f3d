package dev.warpjar.backend.ffm;

import static dev.warpjar.backend.ffm.DriverSymbol.Need.OPTIONAL;
import static dev.warpjar.backend.ffm.DriverSymbol.Need.REQUIRED;
import static dev.warpjar.spi.toolkit.Gemm.Library.CUBLAS;
import static dev.warpjar.spi.toolkit.Gemm.Library.CUBLAS_LT;

import dev.warpjar.backend.ffm.DriverSymbol.Need;
import dev.warpjar.spi.toolkit.Gemm;

/** Every function of cuBLAS and cuBLASLt that is bound. The evidence lists this very table. */
enum BlasSymbol {
  GET_PROPERTY(CUBLAS, "cublasGetProperty", 2, OPTIONAL),
  CREATE(CUBLAS, "cublasCreate_v2", 1),
  DESTROY(CUBLAS, "cublasDestroy_v2", 1),
  SET_STREAM(CUBLAS, "cublasSetStream_v2", 2),
  SET_WORKSPACE(CUBLAS, "cublasSetWorkspace_v2", 3),
  SET_MATH_MODE(CUBLAS, "cublasSetMathMode", 2),
  GEMM(CUBLAS, "cublasGemmEx", 19),
  GEMM_STRIDED_BATCHED(CUBLAS, "cublasGemmStridedBatchedEx", 23),

  LT_GET_PROPERTY(CUBLAS_LT, "cublasLtGetProperty", 2, OPTIONAL),
  LT_CREATE(CUBLAS_LT, "cublasLtCreate", 1),
  LT_DESTROY(CUBLAS_LT, "cublasLtDestroy", 1),
  OPERATION_CREATE(CUBLAS_LT, "cublasLtMatmulDescCreate", 3),
  OPERATION_SET(CUBLAS_LT, "cublasLtMatmulDescSetAttribute", 4),
  OPERATION_DESTROY(CUBLAS_LT, "cublasLtMatmulDescDestroy", 1),
  LAYOUT_CREATE(CUBLAS_LT, "cublasLtMatrixLayoutCreate", 5),
  LAYOUT_SET(CUBLAS_LT, "cublasLtMatrixLayoutSetAttribute", 4),
  LAYOUT_DESTROY(CUBLAS_LT, "cublasLtMatrixLayoutDestroy", 1),
  PREFERENCE_CREATE(CUBLAS_LT, "cublasLtMatmulPreferenceCreate", 1),
  PREFERENCE_SET(CUBLAS_LT, "cublasLtMatmulPreferenceSetAttribute", 4),
  PREFERENCE_DESTROY(CUBLAS_LT, "cublasLtMatmulPreferenceDestroy", 1),
  HEURISTIC(CUBLAS_LT, "cublasLtMatmulAlgoGetHeuristic", 10),
  MATMUL(CUBLAS_LT, "cublasLtMatmul", 16);

  final Gemm.Library library;
  final String exportedName;
  final int parameterCount;
  final Need need;

  BlasSymbol(Gemm.Library library, String exportedName, int parameterCount) {
    this(library, exportedName, parameterCount, REQUIRED);
  }

  BlasSymbol(Gemm.Library library, String exportedName, int parameterCount, Need need) {
    this.library = library;
    this.exportedName = exportedName;
    this.parameterCount = parameterCount;
    this.need = need;
  }
}

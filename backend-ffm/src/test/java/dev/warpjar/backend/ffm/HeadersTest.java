package dev.warpjar.backend.ffm;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.warpjar.backend.common.ComputeMode;
import dev.warpjar.backend.common.CudaConstants;
import dev.warpjar.backend.common.ModuleImage;
import dev.warpjar.model.DriverCodes;
import dev.warpjar.model.FunctionAttribute;
import dev.warpjar.spi.DeviceAttribute;
import dev.warpjar.spi.GraphLoops;
import dev.warpjar.spi.toolkit.Gemm;
import java.lang.reflect.Field;
import java.util.List;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;

/** The bindings against NVIDIA's headers: those under CUDA_HOME, else in /usr/local/cuda. */
class HeadersTest {
  @Test
  void driverFunctionsAndStructs() throws Exception {
    Claims claims = new Claims("cuda.h");
    for (DriverSymbol symbol : DriverSymbol.values()) {
      if (symbol.feature != GraphLoops.class) {
        claims.function(symbol.exportedName, symbol.parameterCount);
      }
    }
    claims.constants(
        FfmGraphTiming.class,
        """
        TYPE_KERNEL CU_GRAPH_NODE_TYPE_KERNEL
        TYPE_MEMCPY CU_GRAPH_NODE_TYPE_MEMCPY
        TYPE_MEMSET CU_GRAPH_NODE_TYPE_MEMSET
        EDGE_DATA_BYTES sizeof(CUgraphEdgeData)
        FUNCTION offsetof(CUDA_KERNEL_NODE_PARAMS, func)
        KERNEL offsetof(CUDA_KERNEL_NODE_PARAMS, kern)
        """);
    claims.constants(
        FfmClusters.class,
        """
        GRID offsetof(CUlaunchConfig, gridDimX)
        BLOCK offsetof(CUlaunchConfig, blockDimX)
        SHARED_BYTES offsetof(CUlaunchConfig, sharedMemBytes)
        STREAM offsetof(CUlaunchConfig, hStream)
        ATTRIBUTES offsetof(CUlaunchConfig, attrs)
        ATTRIBUTE_COUNT offsetof(CUlaunchConfig, numAttrs)
        FIRST_ATTRIBUTE sizeof(CUlaunchConfig)
        SECOND_ATTRIBUTE sizeof(CUlaunchConfig) + sizeof(CUlaunchAttribute)
        VALUE offsetof(CUlaunchAttribute, value)
        LAUNCH_ATTRIBUTE_COOPERATIVE CU_LAUNCH_ATTRIBUTE_COOPERATIVE
        LAUNCH_ATTRIBUTE_CLUSTER_DIMENSION CU_LAUNCH_ATTRIBUTE_CLUSTER_DIMENSION
        LAUNCH_ATTRIBUTE_PROGRAMMATIC CU_LAUNCH_ATTRIBUTE_PROGRAMMATIC_STREAM_SERIALIZATION
        NO_FLAG CU_LAUNCH_ATTRIBUTE_IGNORE
        """);
    claims.constants(
        FfmTensorMaps.class,
        """
        INTERLEAVE_NONE CU_TENSOR_MAP_INTERLEAVE_NONE
        """);
    claims.constants(
        FfmPools.class,
        """
        ALLOCATION_TYPE offsetof(CUmemPoolProps, allocType)
        LOCATION_TYPE offsetof(CUmemPoolProps, location.type)
        LOCATION_ID offsetof(CUmemPoolProps, location.id)
        """);
    claims.constants(
        FfmRowCopies.class,
        """
        SOURCE offsetof(CUDA_MEMCPY2D, srcXInBytes)
        DESTINATION offsetof(CUDA_MEMCPY2D, dstXInBytes)
        WIDTH_BYTES offsetof(CUDA_MEMCPY2D, WidthInBytes)
        HEIGHT offsetof(CUDA_MEMCPY2D, Height)
        MEMORY_TYPE offsetof(CUDA_MEMCPY2D, srcMemoryType)
        HOST_ADDRESS offsetof(CUDA_MEMCPY2D, srcHost)
        DEVICE_ADDRESS offsetof(CUDA_MEMCPY2D, srcDevice)
        PITCH offsetof(CUDA_MEMCPY2D, srcPitch)
        """);
    claims.constants(
        ImpliedContexts.class,
        """
        INVALID_CONTEXT CUDA_ERROR_INVALID_CONTEXT
        CONTEXT_IS_DESTROYED CUDA_ERROR_CONTEXT_IS_DESTROYED
        """);
    claims.constants(
        FfmGraphs.class, "ERROR_GRAPH_EXEC_UPDATE_FAILURE CUDA_ERROR_GRAPH_EXEC_UPDATE_FAILURE");
    claims.verify();
  }

  @Test
  void graphLoops() throws Exception {
    Claims claims = new Claims("cuda.h");
    assumeTrue(claims.headerText().contains("CUgraphConditionalHandle"), "loops need CUDA 12.3");
    for (DriverSymbol symbol : DriverSymbol.values()) {
      if (symbol.feature == GraphLoops.class) {
        claims.function(symbol.exportedName, symbol.parameterCount);
      }
    }
    claims.constants(Scratch.class, "BYTES sizeof(CUgraphNodeParams)");
    claims.constants(
        FfmGraphs.class,
        """
        GRAPH_COND_ASSIGN_DEFAULT CU_GRAPH_COND_ASSIGN_DEFAULT
        GRAPH_NODE_TYPE_CONDITIONAL CU_GRAPH_NODE_TYPE_CONDITIONAL
        GRAPH_COND_TYPE_WHILE CU_GRAPH_COND_TYPE_WHILE
        NODE_TYPE offsetof(CUgraphNodeParams, type)
        CONDITION offsetof(CUgraphNodeParams, conditional.handle)
        CONDITION_TYPE offsetof(CUgraphNodeParams, conditional.type)
        BODY_COUNT offsetof(CUgraphNodeParams, conditional.size)
        BODIES offsetof(CUgraphNodeParams, conditional.phGraph_out)
        BODY_CONTEXT offsetof(CUgraphNodeParams, conditional.ctx)
        """);
    claims.verify();
  }

  @Test
  void attributesAndFlags() throws Exception {
    Claims claims = new Claims("cuda.h");
    for (DeviceAttribute attribute : DeviceAttribute.values()) {
      claims.equal(attribute.code(), "CU_DEVICE_ATTRIBUTE_" + attribute);
    }
    for (FunctionAttribute attribute : FunctionAttribute.values()) {
      String name = attribute.name().replace("REGISTERS", "REGS");
      claims.equal(attribute.code(), "CU_FUNC_ATTRIBUTE_" + name);
    }
    claims.constants(
        CudaConstants.class,
        """
        HOST_ALLOC_FLAGS CU_MEMHOSTALLOC_PORTABLE | CU_MEMHOSTALLOC_DEVICEMAP
        STREAM_NON_BLOCKING CU_STREAM_NON_BLOCKING
        STREAM_CAPTURE_MODE_RELAXED CU_STREAM_CAPTURE_MODE_RELAXED
        MEM_ALLOCATION_TYPE_PINNED CU_MEM_ALLOCATION_TYPE_PINNED
        MEM_LOCATION_TYPE_DEVICE CU_MEM_LOCATION_TYPE_DEVICE
        MEMORYTYPE_HOST CU_MEMORYTYPE_HOST
        MEMORYTYPE_DEVICE CU_MEMORYTYPE_DEVICE
        POINTER_ATTRIBUTE_DEVICE_POINTER CU_POINTER_ATTRIBUTE_DEVICE_POINTER
        POOL_ALLOW_INTERNAL_DEPENDENCIES CU_MEMPOOL_ATTR_REUSE_ALLOW_INTERNAL_DEPENDENCIES
        POOL_RELEASE_THRESHOLD CU_MEMPOOL_ATTR_RELEASE_THRESHOLD
        POOL_RESERVED_BYTES CU_MEMPOOL_ATTR_RESERVED_MEM_CURRENT
        """);
    claims.equal(ComputeMode.ATTRIBUTE, "CU_DEVICE_ATTRIBUTE_COMPUTE_MODE");
    claims.equal(ComputeMode.PROHIBITED, "CU_COMPUTEMODE_PROHIBITED");
    claims.equal(ComputeMode.EXCLUSIVE_PROCESS, "CU_COMPUTEMODE_EXCLUSIVE_PROCESS");
    claims.equal(CudaConstants.eventFlags(false), "CU_EVENT_DISABLE_TIMING");
    claims.equal(ModuleImage.optionKeys()[0], "CU_JIT_ERROR_LOG_BUFFER");
    claims.equal(ModuleImage.optionKeys()[1], "CU_JIT_ERROR_LOG_BUFFER_SIZE_BYTES");
    claims.verify();
  }

  @Test
  void resultCodesHaveTheirNamesAndAreFatalWhereTheHeaderSaysSo() throws Exception {
    List<MatchResult> codes =
        Pattern.compile("/\\*\\*([^=]*)\\*/\\s*(CUDA_ERROR_\\w+)\\s*= (\\d+)")
            .matcher(new Claims("cuda.h").headerText())
            .results()
            .toList();

    assertThat(codes).hasSizeGreaterThan(70);
    for (MatchResult entry : codes) {
      String comment = entry.group(1).replaceAll("[\\s*]+", " ");
      String name = entry.group(2);
      int code = Integer.parseInt(entry.group(3));
      assertThat(DriverCodes.name(code)).isIn(name, DriverCodes.name(-1));
      assertThat(DriverCodes.isFatal(code))
          .as(name)
          .isEqualTo(
              comment.matches(".*(terminated and relaunched|cannot be used anymore).*")
                  || name.endsWith("_UNCORRECTABLE"));
    }
    for (Field constant : DriverCodes.class.getFields()) {
      int code = constant.getInt(null);
      if (code == DriverCodes.DEVICE_LOST) {
        assertThat(codes).as("Warpjar's own code").noneMatch(e -> e.group(3).equals("" + code));
      } else {
        assertThat(DriverCodes.name(code)).endsWith("_ERROR_" + constant.getName());
      }
    }
  }

  @Test
  void cublas() throws Exception {
    Claims claims = new Claims("cublasLt.h");
    for (BlasSymbol symbol : BlasSymbol.values()) {
      if (symbol.exportedName.startsWith("cublasGemm")) {
        // C++ has an overload of these for an older compute type, so they must be called.
        String arguments = "{}, ".repeat(symbol.parameterCount - 2) + "CUBLAS_COMPUTE_32F, {}";
        claims.equal(Integer.BYTES, "sizeof %s(%s)".formatted(symbol.exportedName, arguments));
      } else {
        claims.function(symbol.exportedName, symbol.parameterCount);
      }
    }
    claims.equal(Libcublas.code(Gemm.Element.F16), "CUDA_R_16F");
    claims.equal(Libcublas.code(Gemm.Element.BF16), "CUDA_R_16BF");
    claims.equal(Libcublas.code(Gemm.Element.F32), "CUDA_R_32F");
    claims.equal(Libcublas.code(Gemm.Element.F64), "CUDA_R_64F");
    claims.equal(Libcublas.code(Gemm.Compute.F32), "CUBLAS_COMPUTE_32F");
    claims.equal(Libcublas.code(Gemm.Compute.TF32), "CUBLAS_COMPUTE_32F_FAST_TF32");
    claims.equal(Libcublas.code(Gemm.Compute.F64), "CUBLAS_COMPUTE_64F");
    claims.constants(
        Libcublas.class,
        """
        ALLOC_FAILED CUBLAS_STATUS_ALLOC_FAILED
        INVALID_VALUE CUBLAS_STATUS_INVALID_VALUE
        ARCH_MISMATCH CUBLAS_STATUS_ARCH_MISMATCH
        NOT_SUPPORTED CUBLAS_STATUS_NOT_SUPPORTED
        """);
    claims.constants(
        CublasGemm.class,
        """
        DISALLOW_REDUCED_PRECISION_REDUCTION CUBLAS_MATH_DISALLOW_REDUCED_PRECISION_REDUCTION
        DEFAULT_ALGORITHM CUBLAS_GEMM_DEFAULT
        """);
    claims.constants(
        LtPlan.class,
        """
        OPERATION_TRANSPOSE_A CUBLASLT_MATMUL_DESC_TRANSA
        OPERATION_TRANSPOSE_B CUBLASLT_MATMUL_DESC_TRANSB
        OPERATION_EPILOGUE CUBLASLT_MATMUL_DESC_EPILOGUE
        OPERATION_BIAS CUBLASLT_MATMUL_DESC_BIAS_POINTER
        EPILOGUE_DEFAULT CUBLASLT_EPILOGUE_DEFAULT
        EPILOGUE_RELU CUBLASLT_EPILOGUE_RELU
        EPILOGUE_GELU CUBLASLT_EPILOGUE_GELU
        EPILOGUE_BIAS CUBLASLT_EPILOGUE_BIAS
        EPILOGUE_BIAS CUBLASLT_EPILOGUE_RELU_BIAS - CUBLASLT_EPILOGUE_RELU
        EPILOGUE_BIAS CUBLASLT_EPILOGUE_GELU_BIAS - CUBLASLT_EPILOGUE_GELU
        LAYOUT_BATCH_COUNT CUBLASLT_MATRIX_LAYOUT_BATCH_COUNT
        LAYOUT_BATCH_STRIDE CUBLASLT_MATRIX_LAYOUT_STRIDED_BATCH_OFFSET
        PREFERENCE_MAX_WORKSPACE CUBLASLT_MATMUL_PREF_MAX_WORKSPACE_BYTES
        PREFERENCE_REDUCTIONS CUBLASLT_MATMUL_PREF_REDUCTION_SCHEME_MASK
        PREFERENCE_ALIGNMENT_A CUBLASLT_MATMUL_PREF_MIN_ALIGNMENT_A_BYTES
        PREFERENCE_ALIGNMENT_A CUBLASLT_MATMUL_PREF_MIN_ALIGNMENT_B_BYTES - 1
        PREFERENCE_ALIGNMENT_A CUBLASLT_MATMUL_PREF_MIN_ALIGNMENT_C_BYTES - 2
        PREFERENCE_ALIGNMENT_A CUBLASLT_MATMUL_PREF_MIN_ALIGNMENT_D_BYTES - 3
        REDUCE_IN_COMPUTE_TYPE CUBLASLT_REDUCTION_SCHEME_COMPUTE_TYPE
        RESULT_BYTES sizeof(cublasLtMatmulHeuristicResult_t)
        RESULT_WORKSPACE offsetof(cublasLtMatmulHeuristicResult_t, workspaceSize)
        """);
    claims.verify();
  }

  @Test
  void nvrtc() throws Exception {
    Claims claims = new Claims("nvrtc.h");
    claims.function("nvrtcCreateProgram", 6);
    claims.function("nvrtcCompileProgram", 3);
    claims.constants(
        Libnvrtc.class,
        """
        ERROR_INVALID_OPTION NVRTC_ERROR_INVALID_OPTION
        ERROR_COMPILATION NVRTC_ERROR_COMPILATION
        """);
    claims.verify();
  }
}

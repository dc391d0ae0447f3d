package dev.warpjar.backend.ffm;

import static java.lang.foreign.ValueLayout.JAVA_DOUBLE;
import static java.lang.foreign.ValueLayout.JAVA_FLOAT;
import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import dev.warpjar.model.DeviceOutOfMemoryException;
import dev.warpjar.model.DriverCodes;
import dev.warpjar.model.DriverException;
import dev.warpjar.model.WarpjarException;
import dev.warpjar.spi.toolkit.Gemm;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.Map;
import java.util.Objects;

/** The loaded cuBLAS and cuBLASLt: calls them within a context, and knows their constants. */
final class Libcublas {
  static final int ALLOC_FAILED = 3;
  static final int INVALID_VALUE = 7;
  static final int ARCH_MISMATCH = 8;
  static final int NOT_SUPPORTED = 15;

  private final Libcuda cuda;
  private final Map<BlasSymbol, MemorySegment> functions;

  Libcublas(Libcuda cuda, Map<BlasSymbol, MemorySegment> functions) {
    this.cuda = cuda;
    this.functions = functions;
    cuda.settle((function, answer) -> WideDowncall.invoke(function, WideDowncall.padded(answer)));
  }

  /** Lays out arguments for {@link #attempt}. */
  static long[] arguments(BlasSymbol symbol, long... arguments) {
    if (arguments.length != symbol.parameterCount) {
      throw new AssertionError(symbol.exportedName + " takes " + symbol.parameterCount);
    }
    return WideDowncall.padded(arguments);
  }

  /** Makes a call and returns its status. Allocates nothing. */
  int attempt(long context, BlasSymbol symbol, long[] arguments) {
    MemorySegment function = Objects.requireNonNull(functions.get(symbol), symbol.exportedName);
    // Within a context, cuBLAS may allocate or load a module in any call.
    try (ThreadState _ = cuda.enter(context, context != Libcuda.NO_CONTEXT, symbol.exportedName)) {
      return WideDowncall.invoke(function, arguments);
    }
  }

  /** Makes a call that must succeed. */
  void call(long context, BlasSymbol symbol, long... arguments) {
    check(symbol, attempt(context, symbol, arguments(symbol, arguments)));
  }

  /** Calls a function whose first parameter points to the handle that it creates. */
  long create(long context, BlasSymbol symbol, long... otherArguments) {
    try (Arena arena = Arena.ofConfined()) {
      MemorySegment created = arena.allocate(JAVA_LONG);
      long[] arguments = new long[1 + otherArguments.length];
      arguments[0] = created.address();
      System.arraycopy(otherArguments, 0, arguments, 1, otherArguments.length);
      call(context, symbol, arguments);
      return created.get(JAVA_LONG, 0);
    }
  }

  static void check(BlasSymbol symbol, int status) {
    if (status == 0) {
      return;
    }
    String failure = "CUBLAS_STATUS_" + statusName(status) + " (" + status + ")";
    if (status == ALLOC_FAILED) {
      throw new DeviceOutOfMemoryException(
          "cuBLAS is out of memory. Close what is no longer needed, then try again.",
          new DriverException(DriverCodes.OUT_OF_MEMORY, symbol.exportedName, failure));
    }
    throw new WarpjarException(symbol.exportedName + " returned " + failure);
  }

  private static String statusName(int status) {
    return switch (status) {
      case 1 -> "NOT_INITIALIZED";
      case ALLOC_FAILED -> "ALLOC_FAILED";
      case INVALID_VALUE -> "INVALID_VALUE";
      case ARCH_MISMATCH -> "ARCH_MISMATCH";
      case 11 -> "MAPPING_ERROR";
      case 13 -> "EXECUTION_FAILED";
      case 14 -> "INTERNAL_ERROR";
      case NOT_SUPPORTED -> "NOT_SUPPORTED";
      case 16 -> "LICENSE_ERROR";
      default -> "UNKNOWN";
    };
  }

  /** Returns a {@code cudaDataType}. */
  static int code(Gemm.Element element) {
    return switch (element) {
      case F32 -> 0;
      case F64 -> 1;
      case F16 -> 2;
      case I8 -> 3;
      case I32 -> 10;
      case BF16 -> 14;
      case E4M3 -> 28;
      case E5M2 -> 29;
    };
  }

  /** Returns a {@code cublasComputeType_t}. */
  static int code(Gemm.Compute compute) {
    return switch (compute) {
      case F32 -> 68;
      case F64 -> 70;
      case I32 -> 72;
      case TF32 -> 77;
    };
  }

  /** Returns a {@code cublasOperation_t}. */
  static int operation(Gemm.Matrix matrix) {
    return matrix.transposed() ? 1 : 0;
  }

  /** Where a handle keeps the values that the libraries take by address, during a call. */
  static final class Scalars {
    private final MemorySegment memory = Arena.ofAuto().allocate(JAVA_LONG, 3);

    final long alpha = memory.address();
    final long beta = alpha + Long.BYTES;
    final long attribute = beta + Long.BYTES;

    void setFactors(Gemm.Compute compute, double alpha, double beta) {
      if (compute == Gemm.Compute.F64) {
        memory.set(JAVA_DOUBLE, 0, alpha);
        memory.set(JAVA_DOUBLE, Long.BYTES, beta);
      } else if (compute == Gemm.Compute.I32) {
        memory.set(JAVA_INT, 0, (int) alpha);
        memory.set(JAVA_INT, Long.BYTES, (int) beta);
      } else {
        memory.set(JAVA_FLOAT, 0, (float) alpha);
        memory.set(JAVA_FLOAT, Long.BYTES, (float) beta);
      }
    }

    /** A narrower attribute is the low half, since every CUDA host is little-endian. */
    void setAttribute(long value) {
      memory.set(JAVA_LONG, 2 * Long.BYTES, value);
    }
  }
}

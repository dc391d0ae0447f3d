package dev.warpjar.backend.jcuda;

import dev.warpjar.backend.common.CudaConstants;
import dev.warpjar.model.DriverException;
import java.util.function.IntSupplier;
import jcuda.CudaException;
import jcuda.driver.CUcontext;
import jcuda.driver.CUresult;
import jcuda.driver.JCudaDriver;

/**
 * Makes JCuda calls within a context, exempt from other libraries' captures, and turns result codes
 * into exceptions.
 *
 * <p>The current context and the capture mode belong to the OS thread, so nothing may block while
 * they are changed: a virtual thread could come back on another carrier.
 */
final class Calls {
  private Calls() {}

  /** Makes a call that needs no context. */
  static void call(String name, IntSupplier call) {
    check(name, relaxed(call));
  }

  static void call(long context, String name, IntSupplier call) {
    CUcontext bound = Handles.set(new CUcontext(), context);
    int code;
    push(bound, name);
    try {
      code = relaxed(call);
    } finally {
      pop(bound);
    }
    check(name, code);
  }

  private static int relaxed(IntSupplier call) {
    int[] mode = new int[1];
    boolean relaxed = relax(mode);
    try {
      return call.getAsInt();
    } catch (CudaException e) {
      return codeOf(e);
    } finally {
      if (relaxed) {
        exchangeMode(mode);
      }
    }
  }

  /**
   * Sets the thread's capture mode to relaxed, and keeps the old one in {@code mode}. That fails
   * only where the driver is unusable, which the call itself will report.
   */
  static boolean relax(int[] mode) {
    mode[0] = CudaConstants.STREAM_CAPTURE_MODE_RELAXED;
    return exchangeMode(mode);
  }

  static boolean exchangeMode(int[] mode) {
    try {
      return JCudaDriver.cuThreadExchangeStreamCaptureMode(mode) == CUresult.CUDA_SUCCESS;
    } catch (CudaException e) {
      return false;
    }
  }

  static void push(CUcontext context, String purpose) {
    int code;
    try {
      code = JCudaDriver.cuCtxPushCurrent(context);
    } catch (CudaException e) {
      code = codeOf(e);
    }
    if (code != CUresult.CUDA_SUCCESS) {
      throw new DriverException(code, "cuCtxPushCurrent", "before " + purpose);
    }
  }

  /** Its code is dropped: it follows a push that worked, and must not hide the call's own. */
  static void pop(CUcontext popped) {
    try {
      JCudaDriver.cuCtxPopCurrent(popped);
    } catch (CudaException dropped) {
      // The code, in a program that has enabled JCuda's exceptions.
    }
  }

  static void check(String name, int code) {
    if (code != CUresult.CUDA_SUCCESS) {
      throw new DriverException(code, name, "");
    }
  }

  /**
   * Recovers a code from what JCuda throws instead once the program has called {@code
   * setExceptionsEnabled}. That switch is global, so it is the program's to keep.
   */
  static int codeOf(CudaException thrown) {
    for (int code = 1; code < CUresult.CUDA_ERROR_UNKNOWN; code++) {
      if (CUresult.stringFor(code).equals(thrown.getMessage())) {
        return code;
      }
    }
    return CUresult.CUDA_ERROR_UNKNOWN;
  }
}

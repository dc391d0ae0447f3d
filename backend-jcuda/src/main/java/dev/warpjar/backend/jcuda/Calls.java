package dev.warpjar.backend.jcuda;

import dev.warpjar.model.DriverException;
import java.util.function.IntSupplier;
import jcuda.CudaException;
import jcuda.driver.CUcontext;
import jcuda.driver.CUresult;
import jcuda.driver.JCudaDriver;

/**
 * Makes JCuda calls within a context, and turns result codes into exceptions.
 *
 * <p>The current context belongs to the OS thread, so nothing between a push and its pop may block:
 * a virtual thread could come back on another carrier.
 */
final class Calls {
  private Calls() {}

  /** Makes a call that needs no context. */
  static void call(String name, IntSupplier call) {
    int code;
    try {
      code = call.getAsInt();
    } catch (CudaException e) {
      code = codeOf(e);
    }
    check(name, code);
  }

  static void call(long context, String name, IntSupplier call) {
    CUcontext bound = Handles.set(new CUcontext(), context);
    int code;
    try {
      push(bound, name);
      try {
        code = call.getAsInt();
      } finally {
        pop(bound);
      }
    } catch (CudaException e) {
      code = codeOf(e);
    }
    check(name, code);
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
    JCudaDriver.cuCtxPopCurrent(popped);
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

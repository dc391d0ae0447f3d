package dev.warpjar.benchmarks.peers;

import static dev.warpjar.benchmarks.peers.SaxpyFile.THREADS_PER_BLOCK;

import java.nio.file.Path;
import jcuda.Pointer;
import jcuda.driver.CUcontext;
import jcuda.driver.CUdevice;
import jcuda.driver.CUdeviceptr;
import jcuda.driver.CUfunction;
import jcuda.driver.CUmodule;
import jcuda.driver.CUresult;
import jcuda.driver.CUstream;
import jcuda.driver.JCudaDriver;
import org.jspecify.annotations.Nullable;

/** The kernel, loaded by JCuda in the first device's primary context. */
public final class JcudaSaxpy {
  private final CUcontext context = new CUcontext();
  private final CUcontext popped = new CUcontext();
  private final CUfunction saxpy = new CUfunction();

  public JcudaSaxpy(Path moduleFile) {
    CUdevice device = new CUdevice();
    CUmodule module = new CUmodule();
    check(JCudaDriver.cuInit(0));
    check(JCudaDriver.cuDeviceGet(device, 0));
    check(JCudaDriver.cuDevicePrimaryCtxRetain(context, device));
    enter();
    check(JCudaDriver.cuModuleLoad(module, moduleFile.toString()));
    check(JCudaDriver.cuModuleGetFunction(saxpy, module, "saxpy"));
    leave();
  }

  /** Makes the context current on this thread. */
  public void enter() {
    check(JCudaDriver.cuCtxPushCurrent(context));
  }

  public void leave() {
    check(JCudaDriver.cuCtxPopCurrent(popped));
  }

  /** Launches as JCuda's samples do, with a new pointer to each argument. */
  public void launch(@Nullable CUstream stream, int n, float a, CUdeviceptr x, CUdeviceptr y) {
    Pointer arguments =
        Pointer.to(
            Pointer.to(new int[] {n}), Pointer.to(new float[] {a}), Pointer.to(x), Pointer.to(y));
    int blocks = Math.ceilDiv(n, THREADS_PER_BLOCK);
    check(
        JCudaDriver.cuLaunchKernel(
            saxpy, blocks, 1, 1, THREADS_PER_BLOCK, 1, 1, 0, stream, arguments, null));
  }

  public static CUdeviceptr allocate(long bytes) {
    CUdeviceptr memory = new CUdeviceptr();
    check(JCudaDriver.cuMemAlloc(memory, bytes));
    return memory;
  }

  public static void check(int code) {
    if (code != 0) {
      throw new IllegalStateException("JCuda returned " + CUresult.stringFor(code));
    }
  }
}

package dev.warpjar.benchmarks.runtime;

import static jcuda.driver.CUstreamCaptureMode.CU_STREAM_CAPTURE_MODE_THREAD_LOCAL;
import static jcuda.driver.CUstream_flags.CU_STREAM_NON_BLOCKING;

import jcuda.Pointer;
import jcuda.driver.CUcontext;
import jcuda.driver.CUdevice;
import jcuda.driver.CUdeviceptr;
import jcuda.driver.CUfunction;
import jcuda.driver.CUgraph;
import jcuda.driver.CUgraphExec;
import jcuda.driver.CUmodule;
import jcuda.driver.CUresult;
import jcuda.driver.CUstream;
import jcuda.driver.JCudaDriver;

/** JCuda as its users write it: a pointer to each argument, made anew for each launch. */
final class JcudaContender extends JvmContender {
  private final CUcontext context = new CUcontext();
  private final CUcontext popped = new CUcontext();
  private final CUfunction saxpy = new CUfunction();

  JcudaContender(String moduleFile) {
    CUdevice device = new CUdevice();
    CUmodule module = new CUmodule();
    check(JCudaDriver.cuInit(0));
    check(JCudaDriver.cuDeviceGet(device, 0));
    check(JCudaDriver.cuDevicePrimaryCtxRetain(context, device));
    enter();
    check(JCudaDriver.cuModuleLoad(module, moduleFile));
    check(JCudaDriver.cuModuleGetFunction(saxpy, module, "saxpy"));
    leave();
  }

  @Override
  void enter() {
    check(JCudaDriver.cuCtxPushCurrent(context));
  }

  @Override
  void leave() {
    check(JCudaDriver.cuCtxPopCurrent(popped));
  }

  @Override
  Lane newLane() {
    return new JcudaLane();
  }

  private static CUdeviceptr allocate(long bytes) {
    CUdeviceptr memory = new CUdeviceptr();
    check(JCudaDriver.cuMemAlloc(memory, bytes));
    return memory;
  }

  private static void check(int code) {
    if (code != 0) {
      throw new IllegalStateException("JCuda returned " + CUresult.stringFor(code));
    }
  }

  private final class JcudaLane implements Lane {
    private final CUstream stream = new CUstream();
    private final CUdeviceptr x = allocate(Work.ELEMENTS * (long) Float.BYTES);
    private final CUdeviceptr y = allocate(Work.ELEMENTS * (long) Float.BYTES);

    JcudaLane() {
      check(JCudaDriver.cuStreamCreate(stream, CU_STREAM_NON_BLOCKING));
      check(JCudaDriver.cuMemsetD32Async(x, Float.floatToIntBits(1), Work.ELEMENTS, stream));
      check(JCudaDriver.cuMemsetD32Async(y, 0, Work.ELEMENTS, stream));
    }

    @Override
    public void launch() {
      Pointer arguments =
          Pointer.to(
              Pointer.to(new int[] {Work.ELEMENTS}),
              Pointer.to(new float[] {1}),
              Pointer.to(x),
              Pointer.to(y));
      check(
          JCudaDriver.cuLaunchKernel(
              saxpy, 1, 1, 1, Work.ELEMENTS, 1, 1, 0, stream, arguments, null));
    }

    @Override
    public void await() {
      check(JCudaDriver.cuStreamSynchronize(stream));
    }

    @Override
    public Runnable recordGraph() {
      CUgraph graph = new CUgraph();
      CUgraphExec executable = new CUgraphExec();
      check(JCudaDriver.cuStreamBeginCapture(stream, CU_STREAM_CAPTURE_MODE_THREAD_LOCAL));
      for (int i = 0; i < Work.GRAPH_NODES; i++) {
        launch();
      }
      check(JCudaDriver.cuStreamEndCapture(stream, graph));
      check(JCudaDriver.cuGraphInstantiate(executable, graph, 0));
      return () -> check(JCudaDriver.cuGraphLaunch(executable, stream));
    }

    @Override
    public Runnable arrayCopy(float[] host, boolean up) {
      long bytes = (long) host.length * Float.BYTES;
      CUdeviceptr memory = allocate(bytes);
      Runnable upload = () -> check(JCudaDriver.cuMemcpyHtoD(memory, Pointer.to(host), bytes));
      upload.run();
      return up ? upload : () -> check(JCudaDriver.cuMemcpyDtoH(Pointer.to(host), memory, bytes));
    }

    @Override
    public Runnable pinnedCopy(int bytes, boolean up) {
      CUdeviceptr memory = allocate(bytes);
      Pointer pinned = new Pointer();
      check(JCudaDriver.cuMemAllocHost(pinned, bytes));
      return up
          ? () -> check(JCudaDriver.cuMemcpyHtoDAsync(memory, pinned, bytes, stream))
          : () -> check(JCudaDriver.cuMemcpyDtoHAsync(pinned, memory, bytes, stream));
    }

    @Override
    public Runnable allocateAndFree(int bytes) {
      return () -> {
        CUdeviceptr memory = new CUdeviceptr();
        check(JCudaDriver.cuMemAllocAsync(memory, bytes, stream));
        check(JCudaDriver.cuMemFreeAsync(memory, stream));
      };
    }
  }
}

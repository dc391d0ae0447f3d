package dev.warpjar.benchmarks.runtime;

import org.bytedeco.cuda.cudart.CUctx_st;
import org.bytedeco.cuda.cudart.CUfunc_st;
import org.bytedeco.cuda.cudart.CUgraphExec_st;
import org.bytedeco.cuda.cudart.CUgraph_st;
import org.bytedeco.cuda.cudart.CUmod_st;
import org.bytedeco.cuda.cudart.CUstream_st;
import org.bytedeco.cuda.global.cudart;
import org.bytedeco.javacpp.FloatPointer;
import org.bytedeco.javacpp.IntPointer;
import org.bytedeco.javacpp.LongPointer;
import org.bytedeco.javacpp.Pointer;
import org.bytedeco.javacpp.PointerPointer;

/** JavaCPP's CUDA preset at its best: the arguments are laid out once and never rewritten. */
final class JavacppContender extends JvmContender {
  private final CUctx_st context = new CUctx_st();
  private final CUctx_st popped = new CUctx_st();
  private final CUfunc_st saxpy = new CUfunc_st();

  JavacppContender(String moduleFile) {
    int[] device = {0};
    CUmod_st module = new CUmod_st();
    check(cudart.cuInit(0));
    check(cudart.cuDeviceGet(device, 0));
    check(cudart.cuDevicePrimaryCtxRetain(context, device[0]));
    enter();
    check(cudart.cuModuleLoad(module, moduleFile));
    check(cudart.cuModuleGetFunction(saxpy, module, "saxpy"));
    leave();
  }

  @Override
  void enter() {
    check(cudart.cuCtxPushCurrent(context));
  }

  @Override
  void leave() {
    check(cudart.cuCtxPopCurrent(popped));
  }

  @Override
  Lane newLane() {
    return new JavacppLane();
  }

  private static long allocate(long bytes) {
    long[] address = {0};
    check(cudart.cuMemAlloc(address, bytes));
    return address[0];
  }

  private static void check(int code) {
    if (code != 0) {
      throw new IllegalStateException("JavaCPP returned " + code);
    }
  }

  private final class JavacppLane implements Lane {
    private final CUstream_st stream = new CUstream_st();
    private final long x = allocate(Work.ELEMENTS * (long) Float.BYTES);
    private final long y = allocate(Work.ELEMENTS * (long) Float.BYTES);
    // A PointerPointer does not keep what it points to.
    private final Pointer[] values = {
      new IntPointer(1L).put(Work.ELEMENTS),
      new FloatPointer(1L).put(1f),
      new LongPointer(1L).put(x),
      new LongPointer(1L).put(y)
    };
    private final PointerPointer<Pointer> arguments = new PointerPointer<>(values);

    JavacppLane() {
      check(cudart.cuStreamCreate(stream, cudart.CU_STREAM_NON_BLOCKING));
      check(cudart.cuMemsetD32Async(x, Float.floatToIntBits(1), Work.ELEMENTS, stream));
      check(cudart.cuMemsetD32Async(y, 0, Work.ELEMENTS, stream));
    }

    @Override
    public void launch() {
      check(cudart.cuLaunchKernel(saxpy, 1, 1, 1, Work.ELEMENTS, 1, 1, 0, stream, arguments, null));
    }

    @Override
    public void await() {
      check(cudart.cuStreamSynchronize(stream));
    }

    @Override
    public Runnable recordGraph() {
      CUgraph_st graph = new CUgraph_st();
      CUgraphExec_st executable = new CUgraphExec_st();
      check(cudart.cuStreamBeginCapture(stream, cudart.CU_STREAM_CAPTURE_MODE_THREAD_LOCAL));
      for (int i = 0; i < Work.GRAPH_NODES; i++) {
        launch();
      }
      check(cudart.cuStreamEndCapture(stream, graph));
      check(cudart.cuGraphInstantiate(executable, graph, 0));
      return () -> check(cudart.cuGraphLaunch(executable, stream));
    }

    /** The preset takes no Java arrays here, so they go through native memory that is kept. */
    @Override
    public Runnable arrayCopy(float[] host, boolean up) {
      long bytes = (long) host.length * Float.BYTES;
      long memory = allocate(bytes);
      FloatPointer between = new FloatPointer((long) host.length);
      Runnable upload = () -> check(cudart.cuMemcpyHtoD(memory, between.put(host), bytes));
      Runnable download =
          () -> {
            check(cudart.cuMemcpyDtoH(between, memory, bytes));
            between.get(host);
          };
      upload.run();
      return up ? upload : download;
    }

    @Override
    public Runnable pinnedCopy(int bytes, boolean up) {
      long memory = allocate(bytes);
      Pointer pinned = new Pointer();
      check(cudart.cuMemAllocHost(pinned, bytes));
      return up
          ? () -> check(cudart.cuMemcpyHtoDAsync(memory, pinned, bytes, stream))
          : () -> check(cudart.cuMemcpyDtoHAsync(pinned, memory, bytes, stream));
    }

    @Override
    public Runnable allocateAndFree(int bytes) {
      LongPointer address = new LongPointer(1L);
      return () -> {
        check(cudart.cuMemAllocAsync(address, bytes, stream));
        check(cudart.cuMemFreeAsync(address.get(), stream));
      };
    }
  }
}

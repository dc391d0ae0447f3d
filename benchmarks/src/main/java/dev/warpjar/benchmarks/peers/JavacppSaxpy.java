package dev.warpjar.benchmarks.peers;

import static dev.warpjar.benchmarks.peers.SaxpyFile.THREADS_PER_BLOCK;

import java.nio.file.Path;
import org.bytedeco.cuda.cudart.CUctx_st;
import org.bytedeco.cuda.cudart.CUfunc_st;
import org.bytedeco.cuda.cudart.CUmod_st;
import org.bytedeco.cuda.cudart.CUstream_st;
import org.bytedeco.cuda.global.cudart;
import org.bytedeco.javacpp.FloatPointer;
import org.bytedeco.javacpp.IntPointer;
import org.bytedeco.javacpp.LongPointer;
import org.bytedeco.javacpp.Pointer;
import org.bytedeco.javacpp.PointerPointer;
import org.jspecify.annotations.Nullable;

/** The kernel, loaded by JavaCPP's CUDA preset in the first device's primary context. */
public final class JavacppSaxpy {
  private final CUctx_st context = new CUctx_st();
  private final CUctx_st popped = new CUctx_st();
  private final CUfunc_st saxpy = new CUfunc_st();

  /** The kernel's arguments, laid out once in native memory. */
  public static final class Arguments {
    private final int blocks;
    private final LongPointer x = new LongPointer(1L);
    private final LongPointer y = new LongPointer(1L);
    private final PointerPointer<Pointer> pointers;

    @SuppressWarnings("FieldCanBeLocal") // A PointerPointer does not keep what it points to.
    private final Pointer[] values;

    public Arguments(int n, float a) {
      blocks = Math.ceilDiv(n, THREADS_PER_BLOCK);
      values = new Pointer[] {new IntPointer(1L).put(n), new FloatPointer(1L).put(a), x, y};
      pointers = new PointerPointer<>(values);
    }

    public void setArrays(long xAddress, long yAddress) {
      x.put(xAddress);
      y.put(yAddress);
    }
  }

  public JavacppSaxpy(Path moduleFile) {
    int[] device = {0};
    CUmod_st module = new CUmod_st();
    check(cudart.cuInit(0));
    check(cudart.cuDeviceGet(device, 0));
    check(cudart.cuDevicePrimaryCtxRetain(context, device[0]));
    enter();
    check(cudart.cuModuleLoad(module, moduleFile.toString()));
    check(cudart.cuModuleGetFunction(saxpy, module, "saxpy"));
    leave();
  }

  /** Makes the context current on this thread. */
  public void enter() {
    check(cudart.cuCtxPushCurrent(context));
  }

  public void leave() {
    check(cudart.cuCtxPopCurrent(popped));
  }

  public void launch(@Nullable CUstream_st stream, Arguments with) {
    check(
        cudart.cuLaunchKernel(
            saxpy, with.blocks, 1, 1, THREADS_PER_BLOCK, 1, 1, 0, stream, with.pointers, null));
  }

  public static long allocate(long bytes) {
    long[] address = {0};
    check(cudart.cuMemAlloc(address, bytes));
    return address[0];
  }

  public static void check(int code) {
    if (code != 0) {
      throw new IllegalStateException("JavaCPP returned " + code);
    }
  }
}

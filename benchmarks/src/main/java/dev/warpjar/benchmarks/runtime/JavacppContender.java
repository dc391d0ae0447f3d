package dev.warpjar.benchmarks.runtime;

import static dev.warpjar.benchmarks.peers.JavacppSaxpy.allocate;
import static dev.warpjar.benchmarks.peers.JavacppSaxpy.check;

import dev.warpjar.benchmarks.peers.JavacppSaxpy;
import java.lang.foreign.MemorySegment;
import java.nio.file.Path;
import org.bytedeco.cuda.cudart.CUgraphExec_st;
import org.bytedeco.cuda.cudart.CUgraph_st;
import org.bytedeco.cuda.cudart.CUstream_st;
import org.bytedeco.cuda.global.cudart;
import org.bytedeco.javacpp.FloatPointer;
import org.bytedeco.javacpp.LongPointer;
import org.bytedeco.javacpp.Pointer;

/** JavaCPP's CUDA preset at its best: the arguments are laid out once and never rewritten. */
final class JavacppContender extends JvmContender {
  private final JavacppSaxpy saxpy;

  JavacppContender(Path moduleFile) {
    saxpy = new JavacppSaxpy(moduleFile);
  }

  @Override
  void enter() {
    saxpy.enter();
  }

  @Override
  void leave() {
    saxpy.leave();
  }

  @Override
  Lane newLane() {
    return new JavacppLane();
  }

  private final class JavacppLane implements Lane {
    private final CUstream_st stream = new CUstream_st();
    private final long x = allocate(Work.ELEMENTS * (long) Float.BYTES);
    private final long y = allocate(Work.ELEMENTS * (long) Float.BYTES);
    private final JavacppSaxpy.Arguments arguments = new JavacppSaxpy.Arguments(Work.ELEMENTS, 1);

    JavacppLane() {
      arguments.setArrays(x, y);
      check(cudart.cuStreamCreate(stream, cudart.CU_STREAM_NON_BLOCKING));
      check(cudart.cuMemsetD32Async(x, Float.floatToIntBits(1), Work.ELEMENTS, stream));
      check(cudart.cuMemsetD32Async(y, 0, Work.ELEMENTS, stream));
    }

    @Override
    public void launch() {
      saxpy.launch(stream, arguments);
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

    @Override
    public void awaitDevice() {
      check(cudart.cuCtxSynchronize());
    }

    /** The preset takes no Java arrays here, so they go through native memory that is kept. */
    @Override
    public Copies arrayCopies(float[] host) {
      long bytes = (long) host.length * Float.BYTES;
      long memory = allocate(bytes);
      FloatPointer between = new FloatPointer((long) host.length);
      return new Copies(
          MemorySegment.ofArray(host),
          () -> check(cudart.cuMemcpyHtoD(memory, between.put(host), bytes)),
          () -> {
            check(cudart.cuMemcpyDtoH(between, memory, bytes));
            between.get(host);
          });
    }

    @Override
    @SuppressWarnings("restricted")
    public Copies pinnedCopies(int bytes) {
      long memory = allocate(bytes);
      Pointer pinned = new Pointer();
      check(cudart.cuMemAllocHost(pinned, bytes));
      return new Copies(
          MemorySegment.ofAddress(pinned.address()).reinterpret(bytes),
          () -> check(cudart.cuMemcpyHtoDAsync(memory, pinned, bytes, stream)),
          () -> check(cudart.cuMemcpyDtoHAsync(pinned, memory, bytes, stream)));
    }

    @Override
    public float[] sums() {
      float[] sums = new float[Work.ELEMENTS];
      await();
      try (FloatPointer between = new FloatPointer((long) sums.length)) {
        check(cudart.cuMemcpyDtoH(between, y, Work.ELEMENTS * (long) Float.BYTES));
        between.get(sums);
      }
      return sums;
    }

    @Override
    public Runnable allocateAndFree(int bytes, boolean onStream) {
      LongPointer address = new LongPointer(1L);
      return () -> {
        check(cudart.cuMemAllocAsync(address, bytes, stream));
        check(cudart.cuMemFreeAsync(address.get(), stream));
      };
    }
  }
}

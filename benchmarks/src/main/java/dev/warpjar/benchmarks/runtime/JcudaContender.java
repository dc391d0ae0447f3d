package dev.warpjar.benchmarks.runtime;

import static dev.warpjar.benchmarks.peers.JcudaSaxpy.allocate;
import static dev.warpjar.benchmarks.peers.JcudaSaxpy.check;
import static jcuda.driver.CUstreamCaptureMode.CU_STREAM_CAPTURE_MODE_THREAD_LOCAL;
import static jcuda.driver.CUstream_flags.CU_STREAM_NON_BLOCKING;

import dev.warpjar.benchmarks.peers.JcudaSaxpy;
import java.lang.foreign.MemorySegment;
import java.nio.file.Path;
import jcuda.Pointer;
import jcuda.driver.CUdeviceptr;
import jcuda.driver.CUgraph;
import jcuda.driver.CUgraphExec;
import jcuda.driver.CUstream;
import jcuda.driver.JCudaDriver;

/** JCuda as its users write it. */
final class JcudaContender extends JvmContender {
  private final JcudaSaxpy saxpy;

  JcudaContender(Path moduleFile) {
    saxpy = new JcudaSaxpy(moduleFile);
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
    return new JcudaLane();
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
      saxpy.launch(stream, Work.ELEMENTS, 1, x, y);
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
    public void awaitDevice() {
      check(JCudaDriver.cuCtxSynchronize());
    }

    @Override
    public Copies arrayCopies(float[] host) {
      long bytes = (long) host.length * Float.BYTES;
      CUdeviceptr memory = allocate(bytes);
      return new Copies(
          MemorySegment.ofArray(host),
          () -> check(JCudaDriver.cuMemcpyHtoD(memory, Pointer.to(host), bytes)),
          () -> check(JCudaDriver.cuMemcpyDtoH(Pointer.to(host), memory, bytes)));
    }

    @Override
    public Copies pinnedCopies(int bytes) {
      CUdeviceptr memory = allocate(bytes);
      Pointer pinned = new Pointer();
      check(JCudaDriver.cuMemAllocHost(pinned, bytes));
      return new Copies(
          MemorySegment.ofBuffer(pinned.getByteBuffer(0, bytes)),
          () -> check(JCudaDriver.cuMemcpyHtoDAsync(memory, pinned, bytes, stream)),
          () -> check(JCudaDriver.cuMemcpyDtoHAsync(pinned, memory, bytes, stream)));
    }

    @Override
    public float[] sums() {
      float[] sums = new float[Work.ELEMENTS];
      await();
      check(JCudaDriver.cuMemcpyDtoH(Pointer.to(sums), y, Work.ELEMENTS * (long) Float.BYTES));
      return sums;
    }

    @Override
    public Runnable allocateAndFree(int bytes, boolean onStream) {
      return () -> {
        CUdeviceptr memory = new CUdeviceptr();
        check(JCudaDriver.cuMemAllocAsync(memory, bytes, stream));
        check(JCudaDriver.cuMemFreeAsync(memory, stream));
      };
    }
  }
}

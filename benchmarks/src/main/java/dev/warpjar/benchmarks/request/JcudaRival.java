package dev.warpjar.benchmarks.request;

import static dev.warpjar.benchmarks.peers.JcudaSaxpy.allocate;
import static dev.warpjar.benchmarks.peers.JcudaSaxpy.check;

import dev.warpjar.benchmarks.Trial;
import dev.warpjar.benchmarks.peers.JcudaSaxpy;
import jcuda.Pointer;
import jcuda.driver.CUdeviceptr;
import jcuda.driver.JCudaDriver;

/** One caller in JCuda, which allocates for each request as its samples do, or keeps its arrays. */
record JcudaRival(JcudaSaxpy saxpy, boolean keepsArrays) implements Rival {
  @Override
  public Trial trial(Load load, int elements) {
    Caller caller = new Caller(keepsArrays ? keeping(elements) : this::allocateAndServe, elements);
    return requests -> {
      saxpy.enter();
      try {
        return caller.send(requests);
      } finally {
        saxpy.leave();
      }
    };
  }

  @Override
  public boolean isJava() {
    return true;
  }

  private Request keeping(int elements) {
    saxpy.enter();
    CUdeviceptr x = allocate((long) elements * Float.BYTES);
    CUdeviceptr y = allocate((long) elements * Float.BYTES);
    saxpy.leave();
    return (hostX, hostY) -> serve(hostX, hostY, x, y);
  }

  private float[] allocateAndServe(float[] hostX, float[] hostY) {
    CUdeviceptr x = allocate((long) hostX.length * Float.BYTES);
    CUdeviceptr y = allocate((long) hostY.length * Float.BYTES);
    float[] answer = serve(hostX, hostY, x, y);
    check(JCudaDriver.cuMemFree(x));
    check(JCudaDriver.cuMemFree(y));
    return answer;
  }

  private float[] serve(float[] hostX, float[] hostY, CUdeviceptr x, CUdeviceptr y) {
    long bytes = (long) hostX.length * Float.BYTES;
    check(JCudaDriver.cuMemcpyHtoD(x, Pointer.to(hostX), bytes));
    check(JCudaDriver.cuMemcpyHtoD(y, Pointer.to(hostY), bytes));
    saxpy.launch(null, hostX.length, Request.FACTOR, x, y);
    float[] answer = new float[hostX.length];
    check(JCudaDriver.cuMemcpyDtoH(Pointer.to(answer), y, bytes));
    return answer;
  }
}

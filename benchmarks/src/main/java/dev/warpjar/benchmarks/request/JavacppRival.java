package dev.warpjar.benchmarks.request;

import static dev.warpjar.benchmarks.peers.JavacppSaxpy.allocate;
import static dev.warpjar.benchmarks.peers.JavacppSaxpy.check;

import dev.warpjar.benchmarks.Trial;
import dev.warpjar.benchmarks.peers.JavacppSaxpy;
import org.bytedeco.cuda.global.cudart;
import org.bytedeco.javacpp.FloatPointer;

/**
 * One caller in JavaCPP, which allocates on the device for each request, or keeps its arrays. The
 * preset takes no Java arrays here, so they go through native memory that is kept in both cases.
 */
record JavacppRival(JavacppSaxpy saxpy, boolean keepsArrays) implements Rival {
  @Override
  public Trial trial(Load load, int elements) {
    Server server = new Server(saxpy, elements);
    Caller caller = new Caller(keepsArrays ? server.keeping() : server::allocateAndServe, elements);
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

  private static final class Server {
    private final JavacppSaxpy saxpy;
    private final long bytes;
    private final FloatPointer between;
    private final JavacppSaxpy.Arguments arguments;

    Server(JavacppSaxpy saxpy, int elements) {
      this.saxpy = saxpy;
      this.bytes = (long) elements * Float.BYTES;
      this.between = new FloatPointer((long) elements);
      this.arguments = new JavacppSaxpy.Arguments(elements, Request.FACTOR);
    }

    Request keeping() {
      saxpy.enter();
      long x = allocate(bytes);
      long y = allocate(bytes);
      saxpy.leave();
      return (hostX, hostY) -> serve(hostX, hostY, x, y);
    }

    float[] allocateAndServe(float[] hostX, float[] hostY) {
      long x = allocate(bytes);
      long y = allocate(bytes);
      float[] answer = serve(hostX, hostY, x, y);
      check(cudart.cuMemFree(x));
      check(cudart.cuMemFree(y));
      return answer;
    }

    private float[] serve(float[] hostX, float[] hostY, long x, long y) {
      check(cudart.cuMemcpyHtoD(x, between.put(hostX), bytes));
      check(cudart.cuMemcpyHtoD(y, between.put(hostY), bytes));
      arguments.setArrays(x, y);
      saxpy.launch(null, arguments);
      check(cudart.cuMemcpyDtoH(between, y, bytes));
      float[] answer = new float[hostX.length];
      between.get(answer);
      return answer;
    }
  }
}

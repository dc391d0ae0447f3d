package dev.warpjar.it.libcuda;

import static java.lang.foreign.ValueLayout.JAVA_LONG;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;

/** Another library, which captures a stream in global mode on a thread of its own. */
final class ForeignCapture implements AutoCloseable {
  private static final int NON_BLOCKING = 1;
  private static final int GLOBAL_MODE = 0;

  private final ExecutorService thread = Executors.newSingleThreadExecutor();
  private final MemorySegment answer = Arena.ofAuto().allocate(JAVA_LONG);
  private final MockControls cuda;
  private final long stream;

  ForeignCapture(MockControls cuda, long context) {
    this.cuda = cuda;
    require("cuCtxPushCurrent_v2", context, 0);
    require("cuStreamCreate", answer.address(), NON_BLOCKING);
    stream = answer.get(JAVA_LONG, 0);
  }

  /** Runs work on the calling thread during one capture, and returns what went wrong for either. */
  List<String> during(Runnable work) {
    List<String> failures = new ArrayList<>();
    require("cuStreamBeginCapture_v2", stream, GLOBAL_MODE);
    try {
      work.run();
    } catch (RuntimeException e) {
      failures.add(e.toString());
    }
    int code = call("cuStreamEndCapture", stream, answer.address());
    if (code == 0) {
      require("cuGraphDestroy", answer.get(JAVA_LONG, 0), 0);
    } else {
      failures.add("the capture ended with " + code);
    }
    return failures;
  }

  private void require(String function, long first, long second) {
    int code = call(function, first, second);
    if (code != 0) {
      throw new IllegalStateException(function + " returned " + code);
    }
  }

  private int call(String function, long first, long second) {
    return CompletableFuture.supplyAsync(() -> (int) cuda.call(function, first, second), thread)
        .join();
  }

  @Override
  public void close() {
    try (thread) {
      require("cuStreamDestroy_v2", stream, 0);
      require("cuCtxPopCurrent_v2", answer.address(), 0);
    }
  }
}

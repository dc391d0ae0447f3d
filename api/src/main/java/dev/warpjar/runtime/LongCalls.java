package dev.warpjar.runtime;

import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.Executor;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;

/** Moves a virtual thread's slow driver calls to platform threads, so that its carrier is free. */
public final class LongCalls {
  private static final int THREADS = 16;

  private LongCalls() {}

  private static final class Pool {
    static final Executor EXECUTOR = create();

    private static Executor create() {
      ThreadPoolExecutor executor =
          new ThreadPoolExecutor(
              THREADS,
              THREADS,
              10,
              TimeUnit.SECONDS,
              new LinkedBlockingQueue<>(),
              Thread.ofPlatform()
                  .name("warpjar-driver-", 0)
                  .daemon()
                  .inheritInheritableThreadLocals(false)
                  .factory());
      executor.allowCoreThreadTimeOut(true);
      return executor;
    }
  }

  /**
   * Returns a call's result. An interrupt does not abandon it, since that would leak what it makes.
   */
  public static <T> T get(Supplier<T> call) {
    if (!Thread.currentThread().isVirtual()) {
      return call.get();
    }
    try {
      return CompletableFuture.supplyAsync(call, Pool.EXECUTOR).join();
    } catch (CompletionException e) {
      switch (e.getCause()) {
        case RuntimeException cause -> throw cause;
        case Error cause -> throw cause;
        case null, default -> throw e;
      }
    }
  }

  static void run(Runnable call) {
    boolean _ =
        get(
            () -> {
              call.run();
              return true;
            });
  }
}

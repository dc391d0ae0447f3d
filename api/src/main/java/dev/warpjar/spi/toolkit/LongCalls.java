package dev.warpjar.spi.toolkit;

import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.Executor;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;

/** Moves a virtual thread's slow driver calls to platform threads, so that its carrier is free. */
public final class LongCalls {
  private static final int THREADS = 32;

  private LongCalls() {}

  /** Describes a thread that neither keeps the JVM alive nor a caller's state. */
  public static Thread.Builder daemon(String name) {
    return Thread.ofPlatform().name(name).daemon().inheritInheritableThreadLocals(false);
  }

  /** Runs a task on a platform thread, some time later. */
  public static void start(Runnable task) {
    Workers.EXECUTOR.execute(task);
  }

  /** Throws an error, or returns the exception for the caller to throw. */
  public static RuntimeException unchecked(Throwable failure) {
    if (failure instanceof Error error) {
      throw error;
    }
    return failure instanceof RuntimeException e ? e : new CompletionException(failure);
  }

  private static final class Workers {
    static final Executor EXECUTOR = create();

    private static Executor create() {
      ThreadPoolExecutor executor =
          new ThreadPoolExecutor(
              THREADS,
              THREADS,
              10,
              TimeUnit.SECONDS,
              new LinkedBlockingQueue<>(),
              daemon("warpjar-worker").factory());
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
      return CompletableFuture.supplyAsync(call, Workers.EXECUTOR).join();
    } catch (CompletionException e) {
      throw unchecked(Objects.requireNonNullElse(e.getCause(), e));
    }
  }

  public static void run(Runnable call) {
    boolean _ =
        get(
            () -> {
              call.run();
              return true;
            });
  }
}

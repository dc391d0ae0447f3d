package dev.warpjar.compiler.area;

import dev.warpjar.compiler.model.BuildException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.function.Function;

/** Works on all items at once. The toolkit's programs queue for the processors by themselves. */
public final class Parallel {
  private Parallel() {}

  /** Keeps the items' order, also among failures: the first is thrown and stops the later ones. */
  public static <T, R> List<R> map(Collection<T> items, Function<T, R> work) {
    try (ExecutorService threads = Executors.newVirtualThreadPerTaskExecutor()) {
      List<Future<R>> futures =
          items.stream().map(item -> threads.submit(() -> work.apply(item))).toList();
      try {
        List<R> results = new ArrayList<>();
        for (Future<R> future : futures) {
          results.add(future.get());
        }
        return results;
      } catch (ExecutionException e) {
        throw e.getCause() instanceof RuntimeException cause ? cause : new IllegalStateException(e);
      } catch (InterruptedException e) {
        Thread.currentThread().interrupt();
        throw new BuildException("the build was interrupted", e);
      } finally {
        threads.shutdownNow();
      }
    }
  }
}

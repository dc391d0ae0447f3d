package dev.warpjar.it.stress;

import static org.junit.jupiter.api.Assertions.fail;

import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.stream.Collectors;

/**
 * Ten thousand virtual threads that are alive at once, with a request each. Some get interrupted.
 */
final class Wave {
  static final int THREADS = 10_000;

  private static final int INTERRUPT_ONE_IN = 8;
  private static final int REACH_OF_INTERRUPT = 50;
  private static final Duration LONGER_THAN_ANY_WAVE = Duration.ofMinutes(5);

  private Wave() {}

  /** Counts how the requests ended, or fails as the first of them that went wrong. */
  static Map<Service.Ending, Long> run(Service service, long number) throws InterruptedException {
    Queue<Service.Ending> endings = new ConcurrentLinkedQueue<>();
    Queue<Throwable> failures = new ConcurrentLinkedQueue<>();
    CompletableFuture<Void> start = new CompletableFuture<>();
    List<Thread> threads = new ArrayList<>();
    Thread.Builder builder = Thread.ofVirtual().uncaughtExceptionHandler((_, e) -> failures.add(e));
    for (int i = 0; i < THREADS; i++) {
      int index = i;
      threads.add(
          builder.start(
              () -> {
                start.join();
                // Neighbours start at about the same time, so this hits them at any point.
                if (index % INTERRUPT_ONE_IN == 0) {
                  int step =
                      index / INTERRUPT_ONE_IN % (2 * REACH_OF_INTERRUPT) - REACH_OF_INTERRUPT;
                  threads.get(Math.floorMod(index + step, THREADS)).interrupt();
                }
                endings.add(service.serve(number * THREADS + index));
              }));
    }
    start.complete(null);
    for (Thread thread : threads) {
      if (!thread.join(LONGER_THAN_ANY_WAVE)) {
        fail("A request hangs at " + Arrays.toString(thread.getStackTrace()));
      }
    }
    if (!failures.isEmpty()) {
      fail(failures.size() + " requests of wave " + number + " went wrong", failures.peek());
    }
    return endings.stream().collect(Collectors.groupingBy(each -> each, Collectors.counting()));
  }
}

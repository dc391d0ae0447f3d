package dev.warpjar.tck.rules;

import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static org.junit.jupiter.api.Assertions.fail;

import dev.warpjar.model.DriverCodes;
import dev.warpjar.model.DriverException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ThreadFactory;
import java.util.function.IntConsumer;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.function.Executable;

/** Assertions that many rules make. */
final class Checks {
  private Checks() {}

  /** Asserts that a call fails with one of these codes. */
  static DriverException assertRefused(Executable call, int... codes) {
    DriverException refusal =
        assertThrows(DriverException.class, call, () -> "a refusal with " + names(codes));
    assertTrue(
        IntStream.of(codes).anyMatch(code -> code == refusal.code()),
        () -> "expected " + names(codes) + ", but " + refusal.getMessage());
    return refusal;
  }

  private static String names(int[] codes) {
    return IntStream.of(codes).mapToObj(DriverCodes::name).collect(Collectors.joining(" or "));
  }

  /** Asserts that a call throws, with all of these in its message. */
  static <T extends Throwable> T assertRejected(Class<T> type, Executable call, String... parts) {
    T thrown = assertThrows(type, call);
    assertMentions(String.valueOf(thrown.getMessage()), parts);
    return thrown;
  }

  static void assertMentions(String text, String... parts) {
    for (String part : parts) {
      assertTrue(text.contains(part), () -> "expected '" + part + "' in: " + text);
    }
  }

  static void assertWithin(long least, long most, long actual, Object what) {
    assertTrue(
        least <= actual && actual <= most,
        () -> "%s is %d, and should be from %d to %d".formatted(what, actual, least, most));
  }

  /** Runs a task on a new thread, and fails as it does. */
  static void onThread(Thread.Builder threads, Runnable task) {
    inParallel(threads, 1, _ -> task.run());
  }

  /** Runs a task on each of several new threads at once, and fails as the first of them does. */
  static void inParallel(Thread.Builder threads, int count, IntConsumer task) {
    ThreadFactory factory = threads.factory();
    CompletableFuture<?>[] ends =
        IntStream.range(0, count)
            .mapToObj(
                index ->
                    CompletableFuture.runAsync(
                        () -> task.accept(index), work -> factory.newThread(work).start()))
            .toArray(CompletableFuture<?>[]::new);
    try {
      CompletableFuture.allOf(ends).join();
    } catch (CompletionException e) {
      fail("On another thread: " + e.getCause(), e.getCause());
    }
  }
}

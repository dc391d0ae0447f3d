package dev.warpjar.tck.bench;

import static java.util.stream.Collectors.joining;

import java.lang.reflect.Method;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.WeakHashMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Watches a rule's calls, so that its failure can say which call went wrong, and how. */
public final class CallLog implements Interceptor {
  private static final int FAILURES_SHOWN = 4;

  private final Map<String, Method> methods = new ConcurrentHashMap<>();
  private final Map<Throwable, String> throwers = Collections.synchronizedMap(new WeakHashMap<>());

  private volatile String place = "";

  /** Returns a method's name with its interface's, such as "Driver.fill". */
  public static String nameOf(Method method) {
    return method.getDeclaringClass().getSimpleName() + "." + method.getName();
  }

  /** Notes that the rule has passed on the first device, and goes on to another. */
  public void movesTo(int ordinal) {
    place = "On device " + ordinal + ": ";
  }

  @Override
  public @Nullable Object intercept(Call call) {
    methods.putIfAbsent(call.name(), call.method());
    try {
      return call.proceed();
    } catch (RuntimeException | LinkageError e) {
      throwers.put(e, call.toString());
      throw e;
    }
  }

  /**
   * Says what was expected and what came.
   *
   * @param calls the methods that the rule tests
   */
  public AssertionError explain(List<String> calls, Throwable failure) {
    return failure instanceof Way.Failures failures
        ? new AssertionError(place + describe(failures), failure.getCause())
        : new AssertionError(place + describe(calls, "", failure), failure);
  }

  private String describe(Way.Failures failures) {
    String first =
        failures.causes().entrySet().stream()
            .limit(FAILURES_SHOWN)
            .map(each -> describe(each.getKey().calls(), each.getKey().how(), each.getValue()))
            .collect(joining("\n"));
    String others =
        failures.causes().keySet().stream()
            .skip(FAILURES_SHOWN)
            .map(way -> subject(way.calls(), way.how()))
            .collect(joining("; "));
    return others.isEmpty() ? first : first + "\nThese failed too: " + others;
  }

  private String describe(List<String> calls, String how, Throwable failure) {
    String subject = calls.isEmpty() ? "" : subject(calls, how) + ": ";
    if (throwers.containsKey(failure)) {
      return subject + "expected no error, but " + throwers.get(failure) + " threw " + failure;
    }
    String text = subject + (failure instanceof AssertionError ? failure.getMessage() : failure);
    return Stream.iterate(failure, Objects::nonNull, Throwable::getCause)
        .filter(throwers::containsKey)
        .findFirst()
        .map(cause -> text + "\nThe error came from " + throwers.get(cause))
        .orElse(text);
  }

  private String subject(List<String> calls, String how) {
    return calls.stream()
            .map(call -> Optional.ofNullable(methods.get(call)).map(CallLog::nameOf).orElse(call))
            .collect(joining(", "))
        + (how.isEmpty() ? "" : " (" + how + ")");
  }
}

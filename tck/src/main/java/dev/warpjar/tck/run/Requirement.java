package dev.warpjar.tck.run;

import dev.warpjar.tck.bench.ApiBench;
import dev.warpjar.tck.bench.DriverBench;
import dev.warpjar.tck.bench.Subject;
import dev.warpjar.tck.rules.Rule;
import dev.warpjar.tck.rules.Sections;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.stream.Stream;
import org.opentest4j.TestAbortedException;

/** One rule of the specification, and its test. */
public final class Requirement {
  private static final List<Requirement> ALL =
      Sections.ALL.stream()
          .flatMap(section -> Stream.of(section.getDeclaredMethods()))
          .filter(method -> method.isAnnotationPresent(Rule.class))
          .map(Requirement::new)
          .sorted(Comparator.comparing(Requirement::numbers, Arrays::compare))
          .toList();

  private final Method test;
  private final Rule rule;

  private Requirement(Method test) {
    this.test = test;
    this.rule = Objects.requireNonNull(test.getAnnotation(Rule.class));
  }

  /** Lists the rules in the order of their numbers. */
  public static List<Requirement> all() {
    return ALL;
  }

  /** Finds a rule by its number. */
  public static Optional<Requirement> find(String id) {
    return ALL.stream().filter(each -> each.id().equals(id)).findAny();
  }

  /** Returns the rule's number, such as "8.1". */
  public String id() {
    return rule.id();
  }

  /** Tells whether the backend must keep this rule. If not, the api must. */
  public boolean isBackends() {
    return test.getParameterTypes()[0] == DriverBench.class;
  }

  private int[] numbers() {
    return Stream.of(id().split("\\.")).mapToInt(Integer::parseInt).toArray();
  }

  boolean poisons() {
    return rule.poisons();
  }

  /** Runs the test in this JVM, on a thread that is left behind if a call never returns. */
  Outcome runHere(Subject subject) {
    FutureTask<Boolean> task = new FutureTask<>(() -> invoke(subject));
    Thread thread = Thread.ofPlatform().name("rule " + id()).daemon().start(task);
    try {
      task.get(Certification.RULE_LIMIT.toMillis(), TimeUnit.MILLISECONDS);
      return new Outcome.Passed();
    } catch (ExecutionException e) {
      Throwable cause = Objects.requireNonNull(e.getCause());
      return cause instanceof TestAbortedException
          ? new Outcome.Skipped(
              String.valueOf(cause.getMessage()).replaceFirst("^Assumption failed: ", ""))
          : new Outcome.Failed(cause);
    } catch (TimeoutException e) {
      AssertionError hung = new AssertionError("A call did not return. This is where it was.");
      hung.setStackTrace(thread.getStackTrace());
      thread.interrupt();
      return new Outcome.Failed(hung);
    } catch (InterruptedException e) {
      thread.interrupt();
      Thread.currentThread().interrupt();
      return new Outcome.Failed(e);
    }
  }

  private boolean invoke(Subject subject) throws Exception {
    try (DriverBench raw = new DriverBench(subject);
        ApiBench api = new ApiBench(raw)) {
      try {
        test.invoke(null, isBackends() ? raw : api);
        return true;
      } catch (InvocationTargetException e) {
        switch (e.getCause()) {
          case Exception cause -> throw cause;
          case Error cause -> throw cause;
          case null, default -> throw e;
        }
      }
    }
  }

  @Override
  public String toString() {
    return id() + " " + rule.title();
  }
}

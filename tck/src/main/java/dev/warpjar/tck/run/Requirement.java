package dev.warpjar.tck.run;

import dev.warpjar.ptx.PtxTier;
import dev.warpjar.tck.bench.ApiBench;
import dev.warpjar.tck.bench.CallLog;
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

  /** The number of the last rule that each section had in release 0.1.0. */
  private static final int[] LAST_OF_FIRST_RELEASE = {
    7, 9, 13, 11, 8, 16, 14, 8, 10, 8, 8, 8, 11, 7, 11, 4, 6, 2
  };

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
    return test.getParameterTypes()[0] != ApiBench.class;
  }

  private int[] numbers() {
    return Stream.of(id().split("\\.")).mapToInt(Integer::parseInt).toArray();
  }

  /** Lists the SPI methods that the rule tests. */
  public List<String> calls() {
    return rule.calls().isEmpty() ? List.of() : List.of(rule.calls().split(" "));
  }

  /** Tells whether release 0.1.0 had this rule, so that every list of skips can know it. */
  public boolean isOfFirstRelease() {
    int[] numbers = numbers();
    return numbers[0] <= LAST_OF_FIRST_RELEASE.length
        && numbers[1] <= LAST_OF_FIRST_RELEASE[numbers[0] - 1];
  }

  boolean isIsolated() {
    return rule.isolated();
  }

  /** Runs the test in this JVM, on a thread that is left behind if a call never returns. */
  public Outcome runHere(Subject subject) {
    CallLog log = new CallLog();
    FutureTask<Boolean> task =
        new FutureTask<>(
            () -> {
              invoke(subject.through(log), log);
              return true;
            });
    Thread thread = Thread.ofPlatform().name("rule " + id()).daemon().start(task);
    try {
      task.get(Certification.RULE_LIMIT.toMillis(), TimeUnit.MILLISECONDS);
      return new Outcome.Passed();
    } catch (ExecutionException e) {
      Throwable cause = Objects.requireNonNull(e.getCause());
      return cause instanceof TestAbortedException
          ? new Outcome.Skipped(
              String.valueOf(cause.getMessage()).replaceFirst("^Assumption failed: ", ""))
          : new Outcome.Failed(log.explain(calls(), cause));
    } catch (TimeoutException e) {
      AssertionError hung = new AssertionError("A call did not return. This is where it was.");
      hung.setStackTrace(thread.getStackTrace());
      thread.interrupt();
      return new Outcome.Failed(log.explain(calls(), hung));
    } catch (InterruptedException e) {
      thread.interrupt();
      Thread.currentThread().interrupt();
      return new Outcome.Failed(e);
    }
  }

  private void invoke(Subject subject, CallLog log) throws Exception {
    if (test.getParameterTypes()[0] == Subject.class) {
      invokeWith(subject);
      return;
    }
    try (DriverBench raw = new DriverBench(subject);
        ApiBench api = new ApiBench(raw)) {
      invokeWith(isBackends() ? raw : api);
    }
    if (isBackends() && !rule.isolated() && !rule.firstDeviceOnly()) {
      repeatOnLastDevice(subject, log);
    }
  }

  /** A backend that forgets which device is meant gets the first one right. */
  private void repeatOnLastDevice(Subject subject, CallLog log) throws Exception {
    int last = subject.driver().deviceCount() - 1;
    if (last == 0) {
      return;
    }
    log.movesTo(last);
    try (DriverBench raw = new DriverBench(subject, last)) {
      if (PtxTier.BASELINE.runsOn(raw.capability())) {
        invokeWith(raw);
      }
    } catch (TestAbortedException _) {
      // The list of skips speaks of the first device, and another may lack more.
    }
  }

  private void invokeWith(Object bench) throws Exception {
    try {
      test.invoke(null, bench);
    } catch (InvocationTargetException e) {
      switch (e.getCause()) {
        case Exception cause -> throw cause;
        case Error cause -> throw cause;
        case null, default -> throw e;
      }
    }
  }

  @Override
  public String toString() {
    return id() + " " + rule.title();
  }
}

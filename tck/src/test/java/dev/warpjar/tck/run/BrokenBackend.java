package dev.warpjar.tck.run;

import dev.warpjar.fake.FakeBackend;
import dev.warpjar.model.DriverException;
import dev.warpjar.spi.Backend;
import dev.warpjar.spi.Driver;
import dev.warpjar.spi.KernelLaunch;
import dev.warpjar.spi.Probe;
import dev.warpjar.tck.bench.Interceptor;
import dev.warpjar.tck.bench.Interceptor.Call;
import dev.warpjar.tck.bench.Subject;
import dev.warpjar.tck.bench.ThreadContext;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.UnaryOperator;

/** The fake, with the changes that a test makes to it. Unchanged, it keeps every rule. */
final class BrokenBackend implements Backend {
  private static final Duration SHORT_PATIENCE = Duration.ofMillis(300);

  private final FakeBackend fake = FakeBackend.builder().devices(2).checks(false).build();
  private final Map<String, Interceptor> changes = new HashMap<>();
  private final ThreadLocal<Long> currentContext = ThreadLocal.withInitial(() -> 0L);
  private Interceptor everyCall = Call::proceed;
  private Duration patience = Duration.ofMinutes(1);

  /** The fake's own driver, for a change that makes other calls than it was asked to. */
  final Driver real = ((Probe.Ready) fake.probe()).driver();

  final List<Object> addedFeatures = new ArrayList<>(List.of(new AddedFeatures(real)));
  String name = "fake";
  UnaryOperator<Probe> probes = UnaryOperator.identity();

  /** Changes one method. */
  BrokenBackend on(String method, Interceptor change) {
    changes.put(method, change);
    return this;
  }

  BrokenBackend onEveryCall(Interceptor change) {
    everyCall = change;
    return this;
  }

  /** Makes a method do nothing. */
  BrokenBackend ignores(String method) {
    return on(method, _ -> null);
  }

  /** Changes what a method gives when one of its arguments is this. */
  BrokenBackend answers(String method, int index, Object argument, Object answer) {
    return on(method, call -> call.argument(index).equals(argument) ? answer : call.proceed());
  }

  /** Changes what happens when any call fails with a code. */
  BrokenBackend onRefusal(int code, Function<DriverException, Object> instead) {
    return onEveryCall(
        call -> {
          try {
            return call.proceed();
          } catch (DriverException e) {
            if (e.code() != code) {
              throw e;
            }
            return instead.apply(e);
          }
        });
  }

  BrokenBackend recodes(int code, int wrongCode) {
    return onRefusal(
        code,
        e -> {
          throw new DriverException(wrongCode, e.call(), e.detail());
        });
  }

  /** Changes each launch before the fake sees it. */
  BrokenBackend launches(UnaryOperator<AlteredLaunch> change) {
    return on(
        "launch",
        call ->
            call.with(3, change.apply(AlteredLaunch.of((KernelLaunch) call.argument(3))))
                .proceed());
  }

  /** For a defect whose only sign is that something never happens. */
  BrokenBackend hangs() {
    patience = SHORT_PATIENCE;
    return this;
  }

  /** Stands in for NVIDIA's current context. */
  ThreadContext threadContext() {
    return new ThreadContext() {
      @Override
      public long get() {
        return currentContext.get();
      }

      @Override
      public void set(long context) {
        currentContext.set(context);
      }

      @Override
      public long primary() {
        return -1;
      }

      @Override
      public void inForeignContext(Runnable task) {
        set(-2);
        task.run();
      }
    };
  }

  /** Tests a rule in this JVM. A fault poisons only this instance of the fake. */
  Outcome check(Requirement rule) {
    return rule.runHere(new Subject(this, driver(), patience, () -> Optional.of(threadContext())));
  }

  private Driver driver() {
    Interceptor changed = call -> changes.getOrDefault(call.name(), everyCall).intercept(call);
    Interceptor extended =
        call ->
            call.name().equals("feature") && call.proceed().equals(Optional.empty())
                ? addedFeatures.stream().filter(((Class<?>) call.argument(0))::isInstance).findAny()
                : call.proceed();
    return changed.around(extended.around(real));
  }

  @Override
  public String name() {
    return name;
  }

  @Override
  public int priority() {
    return fake.priority();
  }

  @Override
  public Probe probe() {
    return probes.apply(new Probe.Ready(driver()));
  }
}

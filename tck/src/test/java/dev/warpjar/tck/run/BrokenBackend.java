package dev.warpjar.tck.run;

import dev.warpjar.model.DriverException;
import dev.warpjar.spi.Backend;
import dev.warpjar.spi.Driver;
import dev.warpjar.spi.KernelLaunch;
import dev.warpjar.spi.Probe;
import dev.warpjar.tck.bench.Interceptor;
import dev.warpjar.tck.bench.Interceptor.Call;
import dev.warpjar.tck.bench.Subject;
import dev.warpjar.tck.bench.Witness;
import dev.warpjar.tck.mutants.AlteredLaunch;
import dev.warpjar.tck.mutants.Mutant;
import dev.warpjar.tck.reference.Reference;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.UnaryOperator;

/** The reference, with the changes that a test makes to it. Unchanged, it keeps every rule. */
final class BrokenBackend implements Backend {
  private static final Duration SHORT_PATIENCE = Duration.ofMillis(300);

  private final Reference reference = new Reference();
  private final Map<String, Interceptor> changes = new HashMap<>();
  private Interceptor everyCall = Call::proceed;
  private Duration patience = Duration.ofMinutes(1);

  /** The sound driver, for a change that makes other calls than it was asked to. */
  final Driver real = reference.driver();

  private UnaryOperator<Driver> mutation = UnaryOperator.identity();
  String name = "fake";
  boolean onNvidia = true;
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

  /** Makes the mistake of the mutant of this name. */
  BrokenBackend mutates(String name) {
    mutation =
        Mutant.all().stream().filter(each -> each.toString().equals(name)).findAny().orElseThrow()
            ::applyTo;
    return this;
  }

  /** For a defect whose only sign is that something never happens. */
  BrokenBackend hangs() {
    patience = SHORT_PATIENCE;
    return this;
  }

  /** Stands in for NVIDIA's current context. */
  Witness witness() {
    return reference.witness();
  }

  /** Tests a rule in this JVM. A fault poisons only this instance of the fake. */
  Outcome check(Requirement rule) {
    return rule.runHere(
        new Subject(this, driver(), patience, () -> Optional.of(witness()).filter(_ -> onNvidia)));
  }

  private Driver driver() {
    Interceptor changed = call -> changes.getOrDefault(call.name(), everyCall).intercept(call);
    return changed.around(mutation.apply(real));
  }

  @Override
  public String name() {
    return name;
  }

  @Override
  public int priority() {
    return 0;
  }

  @Override
  public Probe probe() {
    return probes.apply(new Probe.Ready(driver()));
  }
}

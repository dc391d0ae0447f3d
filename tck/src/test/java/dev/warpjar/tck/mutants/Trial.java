package dev.warpjar.tck.mutants;

import dev.warpjar.model.DriverException;
import dev.warpjar.spi.Backend;
import dev.warpjar.spi.Driver;
import dev.warpjar.spi.Probe;
import dev.warpjar.tck.bench.Interceptor;
import dev.warpjar.tck.bench.StubBackend;
import dev.warpjar.tck.bench.Subject;
import dev.warpjar.tck.bench.Witness;
import dev.warpjar.tck.reference.Reference;
import dev.warpjar.tck.run.Outcome;
import dev.warpjar.tck.run.Requirement;
import java.time.Duration;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/** Runs the backend's rules on mutants of the {@link Reference}, the likeliest to fail first. */
final class Trial {
  private static final Duration LEAST_PATIENCE = Duration.ofSeconds(2);

  private final boolean withWitness;
  private final List<Baseline> baselines;

  /**
   * What a rule does on the sound driver, which passes or skips it.
   *
   * @param used the methods that it calls, and the constants that it passes to each or the errors
   *     that it gets
   */
  private record Baseline(Requirement rule, boolean passes, Duration time, Set<List<Object>> used) {
    boolean reaches(Mutant mutant) {
      boolean worthIts4Gib = !rule.id().equals("7.17") || mutant.what().endsWith("cut short");
      return worthIts4Gib && used.contains(Arrays.asList(mutant.method(), mutant.trigger()));
    }

    /** A rule that names no call tries several ways, and those name theirs. */
    int remoteness(Mutant mutant) {
      return rule.calls().contains(mutant.method().getName()) ? 0 : rule.calls().isEmpty() ? 1 : 2;
    }
  }

  /** A rule's complaint, and whether it leads the reader to the method that is broken. */
  record Catch(Requirement rule, String message, boolean namesCall) {}

  /** With a witness, the driver poses as NVIDIA's. */
  Trial(boolean withWitness, Stream<Requirement> rules) {
    this.withWitness = withWitness;
    baselines = rules.map(this::baseline).toList();
  }

  private Baseline baseline(Requirement rule) {
    Set<List<Object>> used = ConcurrentHashMap.newKeySet();
    Interceptor recorder =
        call -> {
          used.add(Arrays.asList(call.method(), null));
          for (int i = 0; i < call.method().getParameterCount(); i++) {
            if (call.argument(i) instanceof Enum<?> constant) {
              used.add(List.of(call.method(), constant));
            }
          }
          try {
            return call.proceed();
          } catch (DriverException e) {
            used.add(List.of(call.method(), CallMutations.Loss.of(e)));
            throw e;
          }
        };
    long start = System.nanoTime();
    Outcome outcome = run(rule, recorder::around, Duration.ofMinutes(1));
    if (outcome instanceof Outcome.Failed failed) {
      throw new AssertionError(rule + ": " + failed.message(), failed.cause());
    }
    return new Baseline(
        rule, outcome instanceof Outcome.Passed, Duration.ofNanos(System.nanoTime() - start), used);
  }

  /** Tells whether the sound driver passes a rule here. If not, it skips it. */
  boolean runs(Requirement rule) {
    return baselines.stream().anyMatch(each -> each.passes && each.rule.equals(rule));
  }

  /** Returns the first complaint that names the broken call, or else any. */
  Optional<Catch> hunt(Mutant mutant) {
    Catch unnamed = null;
    List<Baseline> candidates =
        baselines.stream()
            .filter(each -> each.reaches(mutant))
            .sorted(
                Comparator.<Baseline>comparingInt(each -> each.remoteness(mutant))
                    .thenComparing(Baseline::time))
            .toList();
    for (Baseline baseline : candidates) {
      Requirement rule = baseline.rule;
      switch (run(rule, mutant::applyTo, LEAST_PATIENCE.plus(baseline.time.multipliedBy(3)))) {
        case Outcome.Failed failed
            when failed.message().matches("(?s).*\\b" + mutant.method().getName() + "[,:( ].*") -> {
          return Optional.of(new Catch(rule, failed.message(), true));
        }
        case Outcome.Failed failed -> unnamed = new Catch(rule, failed.message(), false);
        // The backend's list of skips makes this a failure, which says what is missing.
        case Outcome.Skipped(String reason) when baseline.passes && rule.isOfFirstRelease() -> {
          return Optional.of(new Catch(rule, "skipped, since " + reason, true));
        }
        case Outcome.Skipped _, Outcome.Passed _ -> {}
      }
    }
    return Optional.ofNullable(unnamed);
  }

  private Outcome run(Requirement rule, UnaryOperator<Driver> change, Duration patience) {
    Reference reference = new Reference();
    Interceptor nativeHandles =
        call -> withWitness && call.name().equals("hasNativeHandles") ? true : call.proceed();
    Driver driver = change.apply(nativeHandles.around(reference.driver()));
    Backend backend = new StubBackend("mutant", 0, () -> new Probe.Ready(driver));
    Supplier<Optional<Witness>> witness =
        () -> Optional.of(reference.witness()).filter(_ -> withWitness);
    return rule.runHere(new Subject(backend, driver, patience, witness));
  }
}

package dev.warpjar.tck.run;

import dev.warpjar.model.DriverCodes;
import dev.warpjar.model.DriverException;
import dev.warpjar.ptx.ComputeCapability;
import dev.warpjar.spi.Backend;
import dev.warpjar.tck.bench.DriverBench;
import dev.warpjar.tck.bench.Subject;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** One run of the kit, on one backend. */
public final class Certification implements AutoCloseable {
  /** Far more than any rule needs. */
  static final Duration RULE_LIMIT = Duration.ofMinutes(5);

  private final Subject subject;
  private final ChildJvm childJvm;
  private final SkipList skips;
  private final ComputeCapability capability;
  private final DriverBench anchor;
  private @Nullable Requirement faultedIn;

  private Certification(Subject subject, ChildJvm childJvm, SkipList skips) {
    this.subject = subject;
    this.childJvm = childJvm;
    this.skips = skips;
    // Held throughout, or each rule would pay for creating the primary context.
    this.anchor = new DriverBench(subject);
    this.capability = anchor.capability();
  }

  /**
   * Starts a run on a backend that {@code Backends.named} finds, with its own list of skips.
   *
   * @throws dev.warpjar.model.NoDeviceException if the backend is not usable
   * @throws IllegalArgumentException if its list of skips is malformed
   */
  public static Certification ofService(Backend backend) {
    return start(backend, new ChildJvm(ChildJvm.class, backend.name(), backend));
  }

  /** As {@link #ofService}, for a backend that a child JVM gets in another way. */
  public static Certification start(Backend backend, ChildJvm childJvm) {
    SkipList skips = SkipList.of(backend);
    return new Certification(Subject.of(backend), childJvm, skips);
  }

  /** Names the backend and the device that this run is on. */
  public String description() {
    return "backend %s on %s (capability %s, CUDA %s)"
        .formatted(
            subject.backend().name(),
            subject.driver().deviceName(0),
            capability,
            subject.driver().version());
  }

  /**
   * Tests one rule. A skip that the backend had to declare and has not is a failure. Once a rule
   * has faulted the device, and failed for that, no other is run.
   */
  public synchronized Outcome check(Requirement rule) {
    if (faultedIn != null) {
      return new Outcome.Skipped("not run: the device faulted in rule " + faultedIn.id());
    }
    Outcome outcome = rule.isIsolated() ? childJvm.run(rule) : rule.runHere(subject);
    Optional<DriverException> fault = fault();
    if (fault.isPresent()) {
      faultedIn = rule;
      return outcome instanceof Outcome.Failed
          ? outcome
          : new Outcome.Failed(
              new AssertionError(
                  "expected a working device after the rule, but " + fault.get().getMessage(),
                  fault.get()));
    }
    if (outcome instanceof Outcome.Skipped(String reason) && !skips.allows(rule, capability)) {
      return new Outcome.Failed(
          new AssertionError(
              "Skipped, since %s. If that is intended, list %s in %s as '%2$s: why'."
                  .formatted(reason, rule.id(), SkipList.resourceOf(subject.backend()))));
    }
    return outcome;
  }

  private Optional<DriverException> fault() {
    // Asked in two ways, since the mistake may be that one of them loses errors.
    for (Runnable question :
        List.<Runnable>of(() -> anchor.isDone(anchor.stream), anchor::freeBytes)) {
      try {
        question.run();
      } catch (RuntimeException e) {
        if (e instanceof DriverException error && DriverCodes.isFatal(error.code())) {
          return Optional.of(error);
        }
      }
    }
    return Optional.empty();
  }

  @Override
  public void close() {
    anchor.close();
  }
}

package dev.warpjar.junit;

import static org.junit.jupiter.api.Assertions.fail;

import dev.warpjar.Device;
import dev.warpjar.DeviceOptions;
import dev.warpjar.area.AreaPtx;
import dev.warpjar.area.ModuleRequest;
import dev.warpjar.fake.FakeBackend;
import dev.warpjar.fake.Finding;
import dev.warpjar.model.DeviceFaultException;
import dev.warpjar.ptx.ComputeCapability;
import dev.warpjar.ptx.PtxTier;
import dev.warpjar.spi.Backend;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.extension.AfterEachCallback;
import org.junit.jupiter.api.extension.Extension;
import org.junit.jupiter.api.extension.ExtensionContext;
import org.junit.jupiter.api.extension.LifecycleMethodExecutionExceptionHandler;
import org.junit.jupiter.api.extension.ParameterContext;
import org.junit.jupiter.api.extension.ParameterResolver;
import org.junit.jupiter.api.extension.TestExecutionExceptionHandler;
import org.junit.jupiter.api.extension.TestTemplateInvocationContext;
import org.opentest4j.TestAbortedException;

/** One run of a {@link KernelTest}: it supplies the device, and inspects it afterwards. */
final class KernelRun
    implements TestTemplateInvocationContext,
        ParameterResolver,
        AfterEachCallback,
        TestExecutionExceptionHandler,
        LifecycleMethodExecutionExceptionHandler {
  private final Target target;
  private final TestArguments arguments;
  private final Backend backend;
  private final Optional<PtxTier> limit;
  private final Set<ModuleRequest<?>> loaded = ConcurrentHashMap.newKeySet();
  private @Nullable Device device;

  KernelRun(Target target, TestArguments arguments, Optional<PtxTier> limit) {
    this.target = target;
    this.arguments = arguments;
    this.backend = target.backends().get();
    this.limit = limit;
  }

  /** Returns the run for the next embedded tier down, if every area that was loaded has one. */
  Optional<KernelRun> oneTierLower() {
    if (device == null || loaded.isEmpty()) {
      return Optional.empty();
    }
    ComputeCapability capability = device.caps().capability();
    PtxTier highest = Collections.max(loaded.stream().map(ModuleRequest::tier).toList());
    List<AreaPtx> areas = loaded.stream().map(request -> request.area().ptx()).toList();
    return areas.stream()
        .flatMap(area -> area.tiers().stream())
        .filter(tier -> tier.compareTo(highest) < 0 && tier.runsOn(capability))
        .max(Comparator.naturalOrder())
        .filter(
            tier ->
                areas.stream().allMatch(area -> area.runnableTier(tier, capability).isPresent()))
        .map(tier -> new KernelRun(target, arguments, Optional.of(tier)));
  }

  @Override
  public String getDisplayName(int invocationIndex) {
    return arguments.label()
        + target.name()
        + ", "
        + limit.map(tier -> "up to " + tier).orElse("best tier");
  }

  @Override
  public List<Extension> getAdditionalExtensions() {
    return List.of(this);
  }

  @Override
  public boolean supportsParameter(ParameterContext parameter, ExtensionContext context) {
    return parameter.getParameter().getType() == Device.class
        || (parameter.getDeclaringExecutable().equals(context.getRequiredTestMethod())
            && arguments.covers(parameter.getParameter()));
  }

  @Override
  public @Nullable Object resolveParameter(ParameterContext parameter, ExtensionContext context) {
    if (parameter.getParameter().getType() != Device.class) {
      return arguments.valueOf(parameter.getParameter());
    }
    if (device == null) {
      DeviceOptions options =
          DeviceOptions.DEFAULT.withOriginTracking(true).withLoadListener(loaded::add);
      device = Device.open(backend, limit.map(options::withTierLimit).orElse(options));
    }
    return device;
  }

  @Override
  public void handleTestExecutionException(ExtensionContext context, Throwable thrown)
      throws Throwable {
    throw skipIfLacking(thrown);
  }

  @Override
  public void handleBeforeEachMethodExecutionException(ExtensionContext context, Throwable thrown)
      throws Throwable {
    throw skipIfLacking(thrown);
  }

  @Override
  public void handleAfterEachMethodExecutionException(ExtensionContext context, Throwable thrown)
      throws Throwable {
    throw skipIfLacking(thrown);
  }

  private Throwable skipIfLacking(Throwable thrown) {
    Optional<String> lack =
        backend instanceof FakeBackend fake && device != null
            ? Lacks.behind(thrown, fake, device.caps())
            : Optional.empty();
    return lack.<Throwable>map(
            reason -> new TestAbortedException("On " + getDisplayName(0) + ": " + reason, thrown))
        .orElse(thrown);
  }

  @Override
  public void afterEach(ExtensionContext context) {
    if (device == null) {
      return;
    }
    List<String> problems = new ArrayList<>();
    Throwable ending = null;
    boolean interrupted = Thread.interrupted(); // It would end the wait for the test's work.
    try (Device gpu = device) {
      // A test that ended early had no chance to close things.
      if (context.getExecutionException().isEmpty()) {
        gpu.openResources().forEach(leak -> problems.add("never closed: " + leak));
        if (!gpu.isClosed()) {
          gpu.synchronize();
        }
      }
    } catch (DeviceFaultException fault) {
      ending = skipIfLacking(fault);
      if (ending instanceof DeviceFaultException) {
        problems.add(String.valueOf(fault.getMessage()));
      }
    } finally {
      if (interrupted) {
        Thread.currentThread().interrupt();
      }
    }
    if (backend instanceof FakeBackend fake) {
      String told = String.join("\n", problems); // A fault quotes the finding that caused it.
      fake.findings().stream()
          .filter(finding -> finding.kind() != Finding.Kind.UNSUPPORTED)
          .map(Finding::message)
          .filter(finding -> !told.contains(finding))
          .forEach(problems::add);
    }
    if (!problems.isEmpty()) {
      fail("On " + getDisplayName(0) + ":\n  " + String.join("\n  ", problems));
    }
    if (ending instanceof TestAbortedException skip) {
      throw skip;
    }
  }
}

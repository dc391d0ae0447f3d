package dev.warpjar.junit;

import dev.warpjar.Backends;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.junit.jupiter.api.extension.ConditionEvaluationResult;
import org.junit.jupiter.api.extension.ExecutionCondition;
import org.junit.jupiter.api.extension.ExtensionContext;
import org.junit.jupiter.api.extension.TestTemplateInvocationContext;
import org.junit.jupiter.api.extension.TestTemplateInvocationContextProvider;
import org.junit.platform.commons.support.AnnotationSupport;

/** Turns a {@link KernelTest} into its runs. */
final class KernelTestExtension
    implements TestTemplateInvocationContextProvider, ExecutionCondition {
  @Override
  public boolean supportsTestTemplate(ExtensionContext context) {
    return AnnotationSupport.isAnnotated(context.getTestMethod(), KernelTest.class);
  }

  @Override
  public ConditionEvaluationResult evaluateExecutionCondition(ExtensionContext context) {
    Candidates backends = candidates(context);
    return backends.usable().isEmpty()
        ? ConditionEvaluationResult.disabled("No backend is usable: " + backends.explanation())
        : ConditionEvaluationResult.enabled("A backend is usable");
  }

  /** JUnit takes the runs one by one, so each can depend on what the one before it loaded. */
  @Override
  public Stream<TestTemplateInvocationContext> provideTestTemplateInvocationContexts(
      ExtensionContext context) {
    KernelTest test =
        AnnotationSupport.findAnnotation(context.getTestMethod(), KernelTest.class).orElseThrow();
    List<Target> targets =
        candidates(context).usable().stream()
            .flatMap(backend -> Target.of(backend, test).stream())
            .toList();
    return targets.stream()
        .mapMulti(
            (target, runs) -> {
              for (TestArguments arguments : TestArguments.of(context)) {
                Optional<KernelRun> run =
                    Optional.of(new KernelRun(target, arguments, Optional.empty()));
                for (; run.isPresent(); run = run.get().oneTierLower()) {
                  runs.accept(run.get());
                }
              }
            });
  }

  private static Candidates candidates(ExtensionContext context) {
    List<String> names =
        AnnotationSupport.findAnnotation(context.getTestMethod(), KernelTest.class)
            .map(test -> List.of(test.backends()))
            .orElse(List.of());
    // A misspelt name would otherwise skip the test for ever.
    names.forEach(Backends::named);
    boolean needsGpu = GpuCondition.appliesTo(context);
    return Candidates.find(
        backend ->
            (names.isEmpty() || names.contains(backend.name()))
                && (!needsGpu || Candidates.isGpu(backend)));
  }
}

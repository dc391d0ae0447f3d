package dev.warpjar.junit;

import org.junit.jupiter.api.extension.ConditionEvaluationResult;
import org.junit.jupiter.api.extension.ExecutionCondition;
import org.junit.jupiter.api.extension.ExtensionContext;
import org.junit.platform.commons.support.AnnotationSupport;

/** Decides {@link RequiresGpu}. */
final class GpuCondition implements ExecutionCondition {
  @Override
  public ConditionEvaluationResult evaluateExecutionCondition(ExtensionContext context) {
    Candidates gpus = Candidates.find(Candidates::isGpu);
    return gpus.usable().isEmpty()
        ? ConditionEvaluationResult.disabled("No GPU is usable: " + gpus.explanation())
        : ConditionEvaluationResult.enabled("A GPU is usable");
  }

  /** Tells whether a test, or a class around it, requires a GPU. */
  static boolean appliesTo(ExtensionContext context) {
    return AnnotationSupport.isAnnotated(context.getElement(), RequiresGpu.class)
        || context.getParent().filter(GpuCondition::appliesTo).isPresent();
  }
}

package dev.warpjar.tck.run;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.abort;

import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestFactory;

/**
 * The kit can fail: each of the backend's rules catches a backend that is broken in just that way.
 */
class DefectTest {
  @TestFactory
  Stream<DynamicTest> eachDefectFailsItsRule() {
    return Defect.all().stream()
        .map(defect -> DynamicTest.dynamicTest(defect.toString(), () -> assertCaught(defect)));
  }

  private static void assertCaught(Defect defect) {
    BrokenBackend backend = new BrokenBackend();
    defect.change().accept(backend);
    Outcome outcome = backend.check(Requirement.find(defect.rule()).orElseThrow());
    if (outcome instanceof Outcome.Skipped(String reason)
        && reason.matches(".*(ptxas|JVM may use).*")) {
      abort(reason);
    }
    assertThat(outcome)
        .as(defect.toString())
        .isInstanceOfSatisfying(
            Outcome.Failed.class,
            failed ->
                assertThat(failed.message()).as(defect.toString()).contains(defect.symptom()));
  }

  @Test
  void everyRuleOfTheBackendsHasADefect() {
    assertThat(Defect.all().stream().map(Defect::rule).distinct())
        .containsExactlyInAnyOrderElementsOf(backendRules().map(Requirement::id).toList());
  }

  private static Stream<Requirement> backendRules() {
    return Requirement.all().stream().filter(Requirement::isBackends);
  }
}

package dev.warpjar.tck.run;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class CertificationTest {
  private final BrokenBackend backend = new BrokenBackend();

  private List<Outcome> outcomesOf(String... rules) {
    try (Certification run = Certification.ofService(backend)) {
      return Stream.of(rules).map(id -> run.check(Requirement.find(id).orElseThrow())).toList();
    }
  }

  @Test
  void afterAMistakeThatFaultsTheDeviceNoOtherRuleIsBlamed() {
    backend.mutates("Driver.copyOnDevice: source cut short");
    List<Outcome> outcomes = outcomesOf("7.2", "7.3", "7.4", "12.3");
    assertThat(outcomes.get(0)).isEqualTo(new Outcome.Passed());
    assertThat(((Outcome.Failed) outcomes.get(1)).message())
        .startsWith("Driver.copyOnDevice: expected no error")
        .contains("ILLEGAL_ADDRESS");
    assertThat(outcomes.subList(2, 4))
        .containsOnly(new Outcome.Skipped("not run: the device faulted in rule 7.3"));
  }

  @Test
  void aRefusalIsShownWithTheArgumentsOfItsCall() {
    backend.mutates("Driver.allocate: bytes dropped");
    assertThat(((Outcome.Failed) outcomesOf("7.1").getFirst()).message())
        .matches(
            "Driver.allocate: expected no error, but Driver.allocate.context=0x\\w+, bytes=1. threw .*INVALID_VALUE.*");
  }

  @Test
  void onlyAFeatureOfTheFirstReleaseMustBeListedToBeSkipped() {
    backend.name = "unlisted";
    backend.on("feature", _ -> Optional.empty());
    List<Outcome> outcomes = outcomesOf("14.10", "15.15", "7.18", "14.8", "15.1");
    assertThat(outcomes.subList(0, 4)).hasOnlyElementsOfType(Outcome.Skipped.class);
    assertThat(((Outcome.Failed) outcomes.getLast()).message())
        .contains("list 15.1 in META-INF/warpjar/unlisted.skips");
  }
}

package dev.warpjar.tck.run;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.warpjar.ptx.ComputeCapability;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class SkipListTest {
  private static final ComputeCapability A100 = new ComputeCapability(8, 0);
  private static final ComputeCapability H100 = new ComputeCapability(9, 0);

  private static Requirement rule(String id) {
    return Requirement.find(id).orElseThrow();
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "warpjar-skips 1\n3.2: no cubins\n4.7 below 9.0: no clusters",
        "\uFEFFwarpjar-skips 1 \r\n\r\n# Née\r\n3.2: no cubins\r\n  4.7 below 9.0: no clusters\r\n"
      })
  void allowsWhatItListsWhereItListsIt(String text) {
    SkipList list = new SkipList("my.skips", text);
    assertThat(list.allows(rule("3.2"), H100)).isTrue();
    assertThat(list.allows(rule("4.7"), A100)).isTrue();
    assertThat(list.allows(rule("4.7"), H100)).isFalse();
    assertThat(list.allows(rule("6.7"), A100)).isFalse();
  }

  @ParameterizedTest
  @ValueSource(strings = {"3.2", "3.2:", "99.1: no such rule", "4.7 under 9.0: clusters"})
  void namesAMalformedLine(String line) {
    assertThatThrownBy(() -> new SkipList("my.skips", "warpjar-skips 1\n" + line))
        .hasMessageStartingWith("my.skips, line 2");
  }

  @ParameterizedTest
  @ValueSource(strings = {"", "3.2: no header", "warpjar-skips 2"})
  void needsItsVersion(String text) {
    assertThatThrownBy(() -> new SkipList("my.skips", text))
        .hasMessageContaining("warpjar-skips 1");
  }

  @Test
  void aSkipThatIsNotListedFails() {
    BrokenBackend backend = new BrokenBackend().on("feature", _ -> Optional.empty());
    try (Certification run = Certification.ofService(backend)) {
      assertThat(run.check(rule("3.2")))
          .isEqualTo(new Outcome.Skipped("the driver takes no cubins"));
      assertThat(((Outcome.Failed) run.check(rule("6.7"))).message())
          .contains("no CooperativeLauncher", "list 6.7 in META-INF/warpjar/fake.skips");
    }
  }

  @Test
  void aLaterRuleMayBeSkippedUnlessItIsRequired() {
    SkipList list = new SkipList("x.skips", "warpjar-skips 1\n14.10 required\n");
    ComputeCapability any = new ComputeCapability(9, 0);
    assertThat(list.allows(Requirement.find("15.15").orElseThrow(), any)).isTrue();
    assertThat(list.allows(Requirement.find("14.10").orElseThrow(), any)).isFalse();
  }
}

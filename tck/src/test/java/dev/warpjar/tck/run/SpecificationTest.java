package dev.warpjar.tck.run;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;

/** Keeps {@code docs/specification.md} and the tests matched. */
class SpecificationTest {
  private static final Pattern ROW =
      Pattern.compile("\\| (\\d+\\.\\d+) \\| (\\w+) \\| \\*\\*(.+?)\\.\\*\\*.* \\| (.*) \\|");

  private static List<Matcher> rows() throws IOException {
    return Files.readAllLines(Path.of("../docs/specification.md")).stream()
        .map(ROW::matcher)
        .filter(Matcher::matches)
        .toList();
  }

  @Test
  void eachRuleHasOneTestOfTheSameNumberOwnerAndTitle() throws IOException {
    assertThat(rows().stream().map(row -> row.group(1) + " " + row.group(3) + ": " + row.group(2)))
        .containsExactlyElementsOf(
            Requirement.all().stream()
                .map(rule -> rule + ": " + (rule.isBackends() ? "backend" : "api"))
                .toList());
  }

  @Test
  void numbersAreUnique() {
    assertThat(Requirement.all().stream().map(Requirement::id)).doesNotHaveDuplicates();
  }

  @Test
  void eachRuleHasAReason() throws IOException {
    assertThat(rows()).allSatisfy(row -> assertThat(row.group(4)).as(row.group(1)).isNotBlank());
  }
}

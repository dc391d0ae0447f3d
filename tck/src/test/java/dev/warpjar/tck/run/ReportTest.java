package dev.warpjar.tck.run;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayInputStream;
import java.time.Duration;
import java.util.List;
import java.util.stream.Stream;
import javax.xml.parsers.DocumentBuilderFactory;
import org.junit.jupiter.api.Test;
import org.w3c.dom.Element;

class ReportTest {
  @Test
  void anyMessageStaysTextInTheXml() throws Exception {
    Report report = new Report("backend <x>");
    List<Requirement> rules = Requirement.all();
    report.add(rules.get(0), new Outcome.Passed(), Duration.ofMillis(1500));
    report.add(rules.get(1), new Outcome.Skipped("a & b"), Duration.ZERO);
    report.add(rules.get(2), new Outcome.Failed(new AssertionError("\"é\0]]></x>")), Duration.ZERO);

    Element suite =
        DocumentBuilderFactory.newDefaultInstance()
            .newDocumentBuilder()
            .parse(new ByteArrayInputStream(report.toXml().getBytes(UTF_8)))
            .getDocumentElement();

    assertThat(report.summary()).isEqualTo("1 passed, 1 failed, 1 skipped");
    assertThat(Stream.of("tests", "failures", "skipped").map(suite::getAttribute))
        .containsExactly("3", "1", "1");
    assertThat(first(suite, "testcase").getAttribute("name")).startsWith("1.1 ");
    assertThat(first(suite, "testcase").getAttribute("time")).isEqualTo("1.500");
    assertThat(first(suite, "skipped").getAttribute("message")).isEqualTo("a & b");
    assertThat(first(suite, "failure").getAttribute("message")).isEqualTo("\"é\uFFFD]]></x>");
  }

  private static Element first(Element suite, String tag) {
    return (Element) suite.getElementsByTagName(tag).item(0);
  }
}

package dev.warpjar.compiler;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.warpjar.ptx.report.Metric;
import dev.warpjar.ptx.report.Tally;
import java.io.IOException;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class KernelReportTest {
  private static final String FILE = "mes données.cu";

  @TempDir Path folder;

  /** Leaves what a JVM would that has run one of two lines, and one way of a branch. */
  private void run(int line) throws IOException {
    Tally tally = new Tally();
    for (int each = 1; each <= 2; each++) {
      tally.add("k<1, 2>", new Tally.Line(FILE, each), Metric.THREADS, each == line ? 5 : 0);
    }
    tally.add(
        new Tally.Branch(new Tally.Line(FILE, 1), 3, 7, 0), line == 1 ? 5 : 0, line == 2 ? 5 : 0);
    try (Writer out = Files.newBufferedWriter(folder.resolve(line + Tally.EXTENSION))) {
      tally.write(out);
    }
    Files.writeString(folder.resolve(FILE), "\uFEFFif (x) a();\r\nelse b();\r\n");
  }

  private KernelReport report() {
    return KernelReport.of(folder).sourceDirectory(folder);
  }

  @Test
  void runsAddUpUntilTheyReachTheMinimum() throws IOException {
    run(1);
    assertThatThrownBy(() -> report().minimum(0.6, 0).write(folder))
        .hasMessageContaining("1 of 2 lines");
    assertThatThrownBy(() -> report().minimum(0, 0.6).write(folder))
        .hasMessageContaining("1 of 2 branches");
    assertThat(folder.resolve("lcov.info"))
        .content(UTF_8)
        .contains("DA:1,5\nDA:2,0\n", "BRDA:1,0,1,0");

    run(2);
    assertThat(report().minimum(1, 1).write(folder))
        .contains("2 of 2 lines (100%) and 2 of 2 branches");
  }

  @Test
  void whatCannotBeJudgedFails() throws IOException {
    assertThatThrownBy(() -> report().write(folder)).hasMessageContaining("-lineinfo");
    assertThatThrownBy(() -> report().minimum(80, 0)).hasMessageContaining("such as 0.8");
    Files.writeString(folder.resolve("cut" + Tally.EXTENSION), "warpjar-tally 1\nline");
    assertThatThrownBy(() -> report().write(folder)).hasMessageContaining("run the tests again");
  }
}

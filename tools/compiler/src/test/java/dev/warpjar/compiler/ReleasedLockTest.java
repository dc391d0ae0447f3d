package dev.warpjar.compiler;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * Users commit their locks, and upgrade on machines without nvcc. So a change to the lock's format
 * or to a supplied header must still accept these. docs/development.md says how one is made.
 */
class ReleasedLockTest {
  @ParameterizedTest
  @ValueSource(strings = "0.1.0")
  void buildsWithoutAToolkit(String release, @TempDir Path out) {
    KernelBuild build =
        KernelBuild.of(Path.of("src/test/released", release, "cuda"), out.resolve("work"))
            .environment(Map.of())
            .settings(Project.targets("sm_75", "none"));

    build.check();
    build.compile("p", out, out);

    assertThat(out.resolve("p/Sample.java"))
        .content()
        .contains(
            "public void number(Launch launch, Job job)",
            "public record Job(Mode mode, float[] weights, DeviceArray.OfInt values)",
            "public DeviceVariable<Integer> offset()",
            "public Outcome repeat(Iteration iteration, Job state)",
            "binding.scratch(\"marks\"");
    assertThat(out.resolve("p/Sample.warpjar-area/sm_75.ptx")).isNotEmptyFile();
  }
}

package dev.warpjar.compiler;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.warpjar.compiler.signature.AreaInterface;
import dev.warpjar.compiler.signature.CType;
import dev.warpjar.compiler.signature.Member;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.Test;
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

  @Test
  void theFirstReleasesLockSaysWhatItLacks(@TempDir Path root) {
    Project project = new Project(root);
    KernelBuild build =
        KernelBuild.of(Path.of("src/test/released/0.1.0/cuda"), root.resolve("work"))
            .environment(Map.of())
            .settings(Project.targets("sm_75", "none"))
            .log(project);
    assertThatThrownBy(() -> project.compile(build.bindings(2)))
        .hasMessageContaining("lock the kernels again");
    var pointer =
        new Member("jobs", "Job*", new CType.Pointer("Job", Optional.empty(), 1), 0, false);
    var kernel = new AreaInterface.Kernel("k", "", "k<4>", "", List.of(pointer), "");
    FirstReleaseLock.check(
        "a", new AreaInterface(List.of(kernel), List.of(), List.of(), Map.of(), true), 1, project);
    assertThat(project.infos)
        .anyMatch(line -> line.endsWith("would add a family for k, a record for Job."));
  }
}

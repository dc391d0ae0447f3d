package dev.warpjar.compiler;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.nio.file.Path;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class MegakernelBuildTest {
  private Project project;

  @BeforeEach
  void create(@TempDir Path root) {
    Project.assumeNvcc();
    project = new Project(root);
  }

  private void compile(String declarations) {
    project.write(
        "cuda/a.cu",
        """
        #include <warpjar/megakernel.cuh>
        __device__ void finish(float*, warpjar::Round) {}
        __device__ void fused(float*, warpjar::Round, double* after) {}
        """
            + declarations);
    project.compile(project.build());
  }

  @Test
  void aCycleFailsTheBuild() {
    String cycle = "phase(finish, after(fused)), phase(fused, after(finish), uses(t))";
    assertThatThrownBy(
            () ->
                compile(
                    "WARPJAR_MEGAKERNEL(m, float*, scratch(t, double, fixed(1)), " + cycle + ");"))
        .hasMessageContaining("megakernel m has a cycle, finish after fused after finish");
    assertThat(project.outputs()).isEmpty();
  }

  @Test
  void clausesReachJavaWhateverTheyAreNamed() {
    compile(
        """
        namespace solver {
        /// Closes the gap.
        WARPJAR_MEGAKERNEL(close, float*, threads(4 * 32),
            scratch(round, double, fixed(1ll << 33), per_item(2), per_block(3)),
            phase(fused, uses(round), after(finish)), phase(finish));
        }
        __global__ void plain() {}
        """);
    assertThat(project.read("out/p/A.java"))
        .contains(
            "Closes the gap.",
            "public Outcome close_(Iteration iteration, DeviceArray.OfFloat state)",
            "new MegakernelBindingV1(\"close\", 128)",
            "scratch(\"round\", 16L, 24L, 68719476736L)",
            "List.of(\"finish\"), java.util.List.of(\"round\"))",
            "public void plain(")
        .doesNotContain("void phase_", "Clauses");
    assertThat(project.warnings).isEmpty();
  }
}

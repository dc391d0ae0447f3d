package dev.warpjar.compiler;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.warpjar.compiler.codegen.StrictJavac;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class PtxOutputTest {
  @TempDir Path root;

  @Test
  void constantsHoldPtxOfAnyLengthExactly() throws Exception {
    String awkward = "\t// \"\"\" \\u000a \\011 \\ %s */ trailing  \n\n   \n";
    String large = Project.ptx("sm_80", "", awkward.repeat(5000));
    String small = Project.ptx("sm_75", "", "").strip();
    Project project = new Project(root).write("cuda/big.ptx", large).write("cuda/2d.ptx", small);
    Path source = root.resolve("out/p/Ptx.java");
    project.buildWithoutToolkit().compilePtx("p").write(source);

    assertThat(StrictJavac.complaints(List.of(source), root)).isEmpty();
    try (var loader = new URLClassLoader(new URL[] {root.toUri().toURL()})) {
      Class<?> constants = loader.loadClass("p.Ptx");
      assertThat(large.length()).isGreaterThan(2 << 16);
      assertThat(constants.getField("BIG_SM_80").get(null)).isEqualTo(large);
      assertThat(constants.getField("_2D_SM_75").get(null)).isEqualTo(small);
    }
  }

  @Test
  void theFileMustBeNamedAfterAClass() {
    PtxOutput output = new Project(root).buildWithoutToolkit().compilePtx("p");
    assertThatThrownBy(() -> output.write(root.resolve("my-ptx.java")))
        .hasMessageContaining("not named after a Java class");
  }
}

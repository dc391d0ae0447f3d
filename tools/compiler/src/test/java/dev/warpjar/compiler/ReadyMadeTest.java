package dev.warpjar.compiler;

import static dev.warpjar.compiler.Project.ptx;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.warpjar.compiler.model.BuildException;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ReadyMadeTest {
  private Project project;

  @BeforeEach
  void create(@TempDir Path root) {
    project = new Project(root);
  }

  private PtxOutput compile() {
    return project.compile(project.buildWithoutToolkit());
  }

  @Test
  void filesOfOneNameAreOneAreaAndRepeatedCodeShipsOnce() {
    project
        .write("cuda/a.sm_75.ptx", ptx("sm_75", "", ""))
        .write("cuda/a.sm_80.ptx", ptx("sm_80", "", ""))
        .write("cuda/a.sm_90.ptx", ptx("sm_90", "", "membar.gl;"));
    assertThat(compile().files()).containsOnlyKeys("a.sm_75.ptx", "a.sm_90.ptx");
    assertThat(project.infos)
        .containsExactly(
            "a: PTX for sm_75 sm_90; no cubins; needs at least driver 525 (CUDA 12.0)");
    assertThat(project.warnings).isEmpty();
  }

  @ParameterizedTest
  @CsvSource({
    ".param .u64 n, parameter 1 of kernel k (n) is .u32 (4 bytes",
    ".param .f32 n, but .f32",
    ".param .align 8 .b8 n[4], aligned to 8",
    "'.param .u32 n, .param .u32 more', lacks parameter 2 (more)",
  })
  void aMismatchNamesTheKernelTheParameterAndBothTiers(String other, String expected) {
    project
        .write("cuda/a.sm_75.ptx", ptx("sm_75", ".param .u32 n", ""))
        .write("cuda/a.sm_80.ptx", ptx("sm_80", other, ""));
    assertThatThrownBy(this::compile)
        .isInstanceOf(BuildException.class)
        .hasMessageContainingAll("kernel k", "in sm_75", "in sm_80", expected);
    assertThat(project.outputs()).isEmpty();
  }

  @Test
  void aKernelOfOneTierOnlyIsAMismatch() {
    project
        .write("cuda/a.sm_75.ptx", ptx("sm_75", "", ""))
        .write("cuda/a.sm_80.ptx", ptx("sm_80", "", "") + ".entry extra() { ret; }");
    assertThatThrownBy(this::compile).hasMessageContaining("extra() is in sm_80 but not in sm_75");
  }

  @Test
  void theKernelThatCubNamesAfterTheTierIsNoPartOfTheArea() {
    for (String sm : List.of("75", "80")) {
      String cubs = ".entry _ZN3cub17CUB_300001_SM_" + sm + "06detail11EmptyKernelIvEEvv() {ret;}";
      project.write("cuda/a.sm_" + sm + ".ptx", ptx("sm_" + sm, "", "") + cubs);
    }
    compile();
    assertThat(project.manifest("A").kernels()).singleElement().hasToString("k()");
  }

  @ParameterizedTest
  @CsvSource({"sm_80, sm_90", "sm_90, sm_90a", "sm_100f, sm_100a"})
  void aFileMustRunWhereItsNameSays(String named, String target) {
    project.write("cuda/a." + named + ".ptx", ptx(target, "", ""));
    assertThatThrownBy(this::compile).hasMessageContainingAll("a." + named, ".target " + target);
  }

  @Test
  void malformedPtxIsNamedByFileAndLine() {
    project.write("cuda/a.ptx", ptx("sm_75", ".param", ""));
    assertThatThrownBy(this::compile).hasMessageContainingAll("a.ptx", "line 4");
  }

  @Test
  void warnsWhenNothingPortableShips() {
    project.write("cuda/a.ptx", ptx("sm_90a", "", ""));
    compile();
    assertThat(project.warnings).singleElement().asString().contains("no portable PTX");
  }

  @Test
  void lineEndsAndAByteOrderMarkLeaveNoTrace() {
    String clean = ptx("sm_75", "", "");
    project.write("cuda/a.ptx", "\uFEFF// é\r\n" + clean.replace("\n", "\r\n"));
    assertThat(compile().files()).containsEntry("a.sm_75.ptx", "// ?\n" + clean);
  }

  @Test
  void patternsChooseFilesAndFoldersBecomePackages() {
    for (String name : List.of("top", "old_top", "image/box_blur", "image/old_blur", "._top")) {
      project.write("cuda/" + name + ".ptx", ptx("sm_75", "", ""));
    }
    project.compile(project.buildWithoutToolkit().select(List.of(), List.of("**/old_*")));
    assertThat(project.outputs().keySet())
        .filteredOn(file -> file.endsWith(".java"))
        .containsExactly("p/Top.java", "p/image/BoxBlur.java");
    PtxOutput only = project.compile(project.build().select(List.of("top.*"), List.of()));
    assertThat(only.files()).containsOnlyKeys("top.sm_75.ptx");
  }

  @Test
  void outputsOfADeletedSourceGoAndOtherFilesStay() {
    project.write("cuda/deep/a.ptx", ptx("sm_75", "", "")).write("out/p/Mine.java", "class Mine{}");
    compile();
    assertThat(project.root.resolve("cuda/deep/a.ptx").toFile().delete()).isTrue();
    compile();
    assertThat(project.outputs()).containsOnlyKeys("p/Mine.java");
    assertThat(project.root.resolve("out/p/deep")).doesNotExist();
  }

  @Test
  void aHandWrittenClassIsNeverOverwritten() {
    project.write("cuda/a.ptx", ptx("sm_75", "", "")).write("out/p/A.java", "class A {}");
    assertThatThrownBy(this::compile).hasMessageContaining("A.java is in the way");
    assertThat(project.read("out/p/A.java")).isEqualTo("class A {}");
  }

  @Test
  void whatAnInterruptedBuildLeftIsRepaired() {
    project.write("cuda/a.ptx", ptx("sm_75", "", ""));
    compile();
    var whole = project.outputs();
    project
        .write("work/compiled/a.warpjar-area/sm_75.ptx", ".vers")
        .write("out/p/A.warpjar-area/sm_75.ptx", ".vers")
        .write("out/p/A.warpjar-area/manifest.txt.partial", "warp");
    compile();
    assertThat(project.outputs()).isEqualTo(whole);
  }

  @Test
  void badSettingsAreNamed() {
    project.write("cuda/a_b.ptx", ptx("sm_75", "", ""));
    assertThatThrownBy(() -> project.compile(project.build().area("ab", Project.targets("", ""))))
        .hasMessageContainingAll("'ab'", "[a_b]");
    assertThatThrownBy(() -> project.build().compile("com.int", project.root, project.root))
        .hasMessageContaining("'com.int' is not a Java package");
    project.write("cuda/a-b.ptx", ptx("sm_75", "", ""));
    assertThatThrownBy(this::compile).hasMessageContainingAll("a-b and a_b", "class AB");
  }

  @Test
  void cudaWithoutNvccSaysWhereItLooked() {
    project.write("cuda/a.cu", "");
    assertThatThrownBy(this::compile).hasMessageContainingAll("a.cu", "CUDA_HOME", "PATH", "lock");
  }
}

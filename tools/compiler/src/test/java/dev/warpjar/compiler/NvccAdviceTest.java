package dev.warpjar.compiler;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.warpjar.compiler.store.Disk;
import dev.warpjar.compiler.toolkit.Toolkit;
import java.io.File;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** What nvcc cannot do for Java is explained, and what it is told reaches the cubin. */
class NvccAdviceTest {
  private static final String KERNEL =
      "extern \"C\" __global__ void k(float* x) { for (int i = 0; i < x[9]; i++) x[i] = x[1] * x[2] + x[i + 3]; }\n";

  private Project project;

  @BeforeEach
  void setUp(@TempDir Path root) {
    Project.assumeNvcc();
    project = new Project(root);
  }

  private void compile(String source, String cubins, String... arguments) {
    project
        .write("cuda/a.cu", source)
        .compile(
            project
                .build()
                .settings(Project.targets("sm_80", cubins).withNvccArgs(List.of(arguments))));
  }

  @ParameterizedTest
  @CsvSource({"none, -O3", "sm_80, -rdc=true"})
  void aFunctionOfAnotherFileIsNamed(String cubins, String argument) {
    assertThatThrownBy(
            () ->
                compile(
                    "namespace n { extern __device__ float f(float); }\n__global__ void k(float* x) { *x = n::f(*x); }",
                    cubins,
                    argument))
        .hasMessageContainingAll("calls n::f,", "through a header");
  }

  @ParameterizedTest
  @ValueSource(strings = {"-O3", "-rdc=true"})
  void aLaunchFromTheDeviceIsRefused(String argument) {
    assertThatThrownBy(
            () ->
                compile(
                    "__global__ void j() {}\n__global__ void k() { j<<<1, 1>>>(); }",
                    "none",
                    argument))
        .hasMessageContainingAll("launch from Java", "through a header");
  }

  @Test
  void hostCodePointsToTheAlgorithms() {
    compile(
        "#include <cub/device/device_scan.cuh>\nvoid f(int* a, size_t b) { cub::DeviceScan::ExclusiveSum(a, b, a, a, 5); }",
        "none");
    assertThat(project.warnings)
        .anyMatch(it -> it.contains("cannot call host code") && it.contains("warpjar-algorithms"));
  }

  @ParameterizedTest
  @CsvSource({
    "--fmad false, false",
    "-G -dopt on, false",
    "-Ofc max, true",
    "-Werror all-warnings, false",
    "-maxrregcount 32, true",
    "-Xptxas -O1, true"
  })
  void theMachineCodeIsNvccs(String arguments, boolean isLostInAJit) throws Exception {
    compile(KERNEL, "sm_80", arguments.split(" ", -1));

    Path nvcc =
        Toolkit.find(Optional.empty(), Optional.empty(), System.getenv())
            .nvcc()
            .orElseThrow()
            .program();
    List<String> command =
        new ArrayList<>(
            List.of(nvcc.toString(), "-cubin", "-arch=sm_80", "cuda/a.cu", "-o", "own.cubin"));
    command.addAll(List.of(arguments.split(" ", -1)));
    ProcessBuilder own = new ProcessBuilder(command).directory(project.root.toFile());
    own.environment()
        .merge(
            "PATH",
            nvcc.getParent().toString(),
            (rest, first) -> first + File.pathSeparator + rest);
    assertThat(own.start().waitFor()).isZero();
    assertThat(code("out/p/A.warpjar-area/sm_80.sm_80.cubin")).isEqualTo(code("own.cubin"));
    assertThat(project.warnings.stream().anyMatch(it -> it.contains("only cubins get")))
        .isEqualTo(isLostInAJit);
  }

  /** Returns the one executable section of an ELF file. Others hold paths. */
  private ByteBuffer code(String cubin) {
    ByteBuffer elf =
        ByteBuffer.wrap(Disk.read(project.root.resolve(cubin))).order(ByteOrder.LITTLE_ENDIAN);
    int header =
        IntStream.range(0, elf.getShort(0x3c))
            .map(i -> elf.getInt(0x28) + 64 * i)
            .filter(at -> (elf.getInt(at + 8) & 4) != 0)
            .findFirst()
            .orElseThrow();
    return elf.slice(elf.getInt(header + 24), elf.getInt(header + 32));
  }

  @Test
  void aHostCompilerThatIsTooNewHasTwoRemedies() {
    assertThatThrownBy(() -> compile(KERNEL, "none", "-U__GNUC__", "-D__GNUC__=99"))
        .hasMessageContainingAll("hostCompiler", "warpjar toolkit install");
  }

  @Test
  void lockedPtxHasNothingForACommitHookToTrim() {
    project
        .write("cuda/a.cu", "#include <cstdio>\n__global__ void k() { printf(\"a\"); }")
        .build()
        .lock();
    assertThat(project.read("cuda-lock/a.warpjar-area/sm_75.ptx"))
        .doesNotContainPattern("\\h\n")
        .endsWith("}\n");
  }
}

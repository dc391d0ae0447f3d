package dev.warpjar.it.libcuda;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;

import dev.warpjar.model.WarpjarException;
import dev.warpjar.ptx.ComputeCapability;
import dev.warpjar.ptx.CudaVersion;
import dev.warpjar.spi.toolkit.ProfilerMarks;
import dev.warpjar.spi.toolkit.SourceCompiler;
import dev.warpjar.spi.toolkit.SourceCompiler.Result;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.ServiceLoader;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** The bindings of NVRTC and NVTX. */
@Tag(MockLibrary.TAG)
class ToolkitTest {
  private static final String NVRTC = "libnvrtc.so.13";
  private static final String NVTX = "libnvtx3interop.so.1";

  private final SourceCompiler compiler =
      ServiceLoader.load(SourceCompiler.class).findFirst().get();
  private Path folder;

  @BeforeEach
  void useTheMock() {
    folder = MockLibrary.build("toolkit/lib", "mock_toolkit.c", NVRTC);
    System.setProperty("warpjar.library.path", folder.toString());
  }

  @Test
  void describesTheCompiler() {
    assertThat(compiler.obstacle()).isEmpty();
    assertThat(compiler.version()).isEqualTo(new CudaVersion(13, 2));
    assertThat(compiler.targets())
        .containsExactly(new ComputeCapability(7, 5), new ComputeCapability(12, 1));
  }

  @Test
  void passesTextsOnWithTheHeadersBesideTheLibraryLast() throws IOException {
    Path include = Files.createDirectories(folder.resolveSibling("include"));
    Files.writeString(include.resolve("cuda_fp16.h"), "");
    Result.Compiled compiled =
        (Result.Compiled)
            compiler.compile("é.cu", "// ü", Map.of("a.h", "text"), List.of("-arch=sm_90"));
    assertThat(compiled.ptx().lines())
        .containsExactly(
            "é.cu: // ü",
            "a.h: text",
            "-arch=sm_90",
            "--include-path=" + include,
            "--include-path=" + include.resolve("cccl"));
    assertThat(compiled.cubin().toArray(JAVA_BYTE)).containsExactly(0x7f, 'E', 0, 'F');
    assertThat(compiled.log()).isEmpty();
  }

  @Test
  void aVirtualTargetHasNoCubinAndDeepRecursionHasRoom() {
    assertThat(((Result.Compiled) compile("deep")).cubin().byteSize()).isZero();
  }

  @Test
  void tellsTheUsersMistakesFromItsOwnFailuresAndKeepsNoProgram() {
    assertThat(compile("fail 6")).isEqualTo(new Result.Failed("line 1: no"));
    assertThat(compile("fail 5")).isEqualTo(new Result.Failed("line 1: no"));
    assertThatExceptionOfType(WarpjarException.class)
        .isThrownBy(() -> compile("fail 1"))
        .withMessage("nvrtcCompileProgram returned NVRTC_ERROR_OUT_OF_MEMORY (1)\nline 1: no");
    assertThat(new MockControls(folder.resolve(NVRTC)).number("mockLivePrograms")).isZero();
  }

  @Test
  void looksAgainAfterFindingTheWrongLibrary() {
    Path wrong = MockLibrary.build("not-nvrtc", "mock_libcuda.c", NVRTC);
    System.setProperty("warpjar.library.path", wrong.toString());
    assertThat(compiler.obstacle().orElseThrow().reason()).contains("lacks nvrtcVersion");
    useTheMock();
    assertThat(compiler.obstacle()).isEmpty();
  }

  @Test
  void aCompilerOffTheLoadersPathGetsTheBuiltinsBesideIt() {
    MockLibrary.build("toolkit/lib", "mock_toolkit.c", "libnvrtc-builtins.so.13.2");

    assertThat(compile("builtins")).isInstanceOf(Result.Compiled.class);
  }

  @Test
  void prefersTheReleaseWhoseOutputTheDriverLoads() {
    Path older = MockLibrary.build("toolkit-12", "mock_toolkit.c", "libnvrtc.so.12", "-DMAJOR=12");
    Path driverOfCuda12 = MockLibrary.healthyDriver();
    System.setProperty("warpjar.library.path", folder + ":" + older + ":" + driverOfCuda12);

    assertThat(compiler.version().major()).isEqualTo(12);
  }

  @Test
  void marksARange() {
    MockLibrary.build("toolkit/lib", "mock_toolkit.c", NVTX);
    ProfilerMarks marks = ServiceLoader.load(ProfilerMarks.class).findFirst().get();
    marks.endRange(marks.startRange("étape %s"));
    assertThat(new MockControls(folder.resolve(NVTX)).text("mockRanges"))
        .isEqualTo("start étape %s\nend 0x3000000003\n");
  }

  private Result compile(String source) {
    return compiler.compile("k.cu", source, Map.of(), List.of());
  }
}

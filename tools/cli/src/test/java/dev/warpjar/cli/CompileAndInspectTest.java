package dev.warpjar.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import picocli.CommandLine;

class CompileAndInspectTest {
  private static final String PTX =
      ".version 8.8\n.target sm_80\n.address_size 64\n.entry k(.param .u32 n) { ret; }\n";

  @TempDir Path root;
  private Path source;

  @BeforeEach
  void writeSource() throws IOException {
    source = Files.createDirectory(root.resolve("cuda"));
    Files.writeString(source.resolve("tiny.ptx"), PTX);
  }

  /** The toolkit is a folder without one, so the result is the same on every machine. */
  private Invocation compile(String... more) {
    Stream<Object> fixed =
        Stream.of(
            "compile", source, "--out", root.resolve("out"), "--package", "p", "--toolkit", root);
    return Invocation.of(Stream.concat(fixed, Stream.of(more)).toArray());
  }

  private Path jar(String... namesAndTexts) throws IOException {
    Path file = root.resolve("a.jar");
    try (var jar = new ZipOutputStream(Files.newOutputStream(file))) {
      for (int i = 0; i < namesAndTexts.length; i += 2) {
        jar.putNextEntry(new ZipEntry(namesAndTexts[i]));
        jar.write(namesAndTexts[i + 1].getBytes(UTF_8));
      }
    }
    return file;
  }

  @Test
  void compileWritesAClassAndItsResources() {
    Invocation run = compile();
    assertThat(run.exitCode()).isZero();
    assertThat(run.out()).contains("tiny: PTX for sm_80", "a driver for CUDA 12.9");
    assertThat(root.resolve("out/p/Tiny.java")).content().contains("k(Launch launch, int n)");
    assertThat(root.resolve("out/p/Tiny.warpjar-area/sm_80.ptx")).hasContent(PTX);
  }

  @Test
  void checkFailsUntilTheSameSettingsAreLocked() {
    assertThat(compile("--check").exitCode()).isEqualTo(1);
    assertThat(compile("--lock", "--cubins", "tiny=none").exitCode()).isZero();
    assertThat(compile("--check", "--cubins", "none").exitCode()).isZero();
    assertThat(compile("--check", "--cubins", "none", "--area-define", "tiny=A=1").err())
        .contains("defines [], but now they are [A=1]");
  }

  @Test
  void ptxClassReplacesTheTypedClasses() {
    assertThat(compile("--ptx-class", "Ptx").exitCode()).isZero();
    assertThat(root.resolve("out/p").toFile().list()).containsExactly("Ptx.java");
  }

  @Test
  void badInputIsExplained() throws IOException {
    assertRefused(compile("--tiers", "sm_75,90"), "'90' is not a tier");
    assertRefused(compile("--tiers", "huge=sm_75"), "area 'huge'");
    assertRefused(compile("--exclude", "*"), "no .cu or .ptx file");
    assertRefused(Invocation.of("inspect", root.resolve("none.jar")), "does not exist");
    assertRefused(Invocation.of("inspect", root), "is a folder");
    assertRefused(Invocation.of("inspect", jar("A.class", "")), "holds no areas");
    assertRefused(Invocation.of("inspect", jar("A.warpjar-area/manifest.txt", "?")), "damaged");
    Path text = Files.writeString(root.resolve("a.txt"), PTX);
    assertRefused(Invocation.of("inspect", text), "not a readable jar");
  }

  private static void assertRefused(Invocation run, String reason) {
    assertThat(run.err()).contains(reason);
    assertThat(run.exitCode()).isEqualTo(2);
  }

  @Test
  void inspectDescribesPtx() {
    assertThat(Invocation.of("inspect", source.resolve("tiny.ptx")).out().lines())
        .containsExactly(
            "file tiny.ptx",
            "  minimum driver: a driver for CUDA 12.9",
            "  tier sm_80: PTX 8.8, no cubins",
            "  kernel k(.u32 n)");
  }

  @Test
  void inspectGivesWhatPtxasTold() throws IOException {
    compile();
    String manifest = Files.readString(root.resolve("out/p/Tiny.warpjar-area/manifest.txt"));
    Path jar =
        jar(
            "p/Tiny.warpjar-area/manifest.txt",
            manifest.replace("end\n", "cubin sm_90 12.9 " + "0".repeat(64) + "\nend\n"),
            "p/Tiny.warpjar-area/usage.txt",
            "warpjar-usage 1\nk sm_90 32 1024 16 8 4\n");
    assertThat(Invocation.of("inspect", jar).out())
        .contains("area tiny (p.Tiny)", "driver 525 (CUDA 12.0) for its cubins")
        .containsIgnoringWhitespaces("spill loads sm_90 32 1024 16 8 4");
  }

  @Test
  void aWordForNvccMayLookLikeOneOfOurOptions() {
    CompileOptions options = new CompileOptions();
    String[] words = {"--nvcc-arg=-I/usr/include", "--nvcc-arg", "-DX=1", "--nvcc-arg=--lock"};

    var parsed = new CommandLine(options).parseArgs(words);

    assertThat(parsed.commandSpec().findOption("--nvcc-arg").<List<String>>getValue())
        .containsExactly("-I/usr/include", "-DX=1", "--lock");
  }
}

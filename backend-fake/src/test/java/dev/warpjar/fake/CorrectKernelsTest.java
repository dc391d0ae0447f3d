package dev.warpjar.fake;

import static org.assertj.core.api.Assertions.assertThat;

import dev.warpjar.Device;
import dev.warpjar.KernelModule;
import dev.warpjar.area.KernelArea;
import dev.warpjar.fake.kernels.Features;
import dev.warpjar.fake.kernels.FeaturesDebug;
import dev.warpjar.fake.kernels.Libraries;
import dev.warpjar.ptx.KernelSignature;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;
import org.opentest4j.TestAbortedException;

/** Correct kernels give an H100's answers, with no finding, under every schedule. */
class CorrectKernelsTest {
  private static final Answers H100 = new Answers(Records.lines("answers.txt"));

  static Stream<Arguments> runs() {
    return Stream.of(Features.AREA, FeaturesDebug.AREA, Libraries.AREA)
        .flatMap(
            area ->
                Stream.of(
                    run(area, "one thread", FakeBackend.builder().threads(1)),
                    run(area, "four threads", FakeBackend.builder().threads(4)),
                    run(area, "no checks", FakeBackend.builder().threads(4).checks(false)),
                    run(area, "seed 1", FakeBackend.builder().seed(1)),
                    run(area, "seed 2", FakeBackend.builder().seed(2))));
  }

  private static Arguments run(KernelArea area, String schedule, FakeBackend.Builder builder) {
    return Arguments.argumentSet(area.name() + ", " + schedule, area, builder.build());
  }

  @ParameterizedTest
  @MethodSource("runs")
  void matchTheHardware(KernelArea area, FakeBackend fake) {
    try (Device device = Device.open(fake)) {
      KernelModule module = device.load(area);
      List<String> kernels = area.kernels().stream().map(KernelSignature::name).toList();

      assertThat(kernels)
          .isNotEmpty()
          .allMatch(name -> H100.agreeWith(name, Answers.run(module, name)));
      assertThat(fake.findings()).isEmpty();
    }
  }

  /** This PTX has 3 MB, which is too much to keep. */
  @Test
  void librariesBuiltForDebuggingMatchTheHardware(@TempDir Path folder)
      throws IOException, InterruptedException {
    Path ptx = folder.resolve("libraries.ptx");
    var nvcc =
        new ProcessBuilder(
            "nvcc",
            "-ptx",
            "-arch=sm_80",
            "-G",
            "src/test/cuda/libraries.cu",
            "-o",
            ptx.toString());
    Process compiler;
    try {
      compiler = nvcc.redirectErrorStream(true).start();
    } catch (IOException e) {
      throw new TestAbortedException("nvcc is not on the PATH", e);
    }
    String log = new String(compiler.getInputStream().readAllBytes(), StandardCharsets.UTF_8);
    assertThat(compiler.waitFor()).as(log).isZero();

    assertThat(H100.check(ptx, Device.open(new FakeBackend()))).isTrue();
  }

  @Test
  void aWrongAnswerDoesNotAgree() {
    try (Device device = Device.open(new FakeBackend())) {
      KernelModule module = device.load(Libraries.AREA);

      assertThat(H100.agreeWith("cub_scan", Answers.run(module, "cub_reduce"))).isFalse();
      assertThat(H100.agreeWith("math_float", Answers.run(module, "math_double"))).isFalse();
    }
  }
}

package dev.warpjar.examples.transpose;

import static org.assertj.core.api.Assertions.assertThat;

import dev.warpjar.Device;
import dev.warpjar.examples.ExampleRun;
import dev.warpjar.examples.kernels.Transposes;
import dev.warpjar.fake.Counts;
import dev.warpjar.fake.FakeBackend;
import dev.warpjar.junit.KernelTest;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;

class TransposeTest {
  private static Counts transposeAllWays(Device gpu, int n) {
    float[] values = new float[n * n];
    float[] expected = new float[n * n];
    for (int i = 0; i < values.length; i++) {
      values[i] = i;
      expected[i % n * n + i / n] = i;
    }
    Transposes kernels = Transposes.load(gpu);
    try (var in = gpu.upload(values);
        var out = gpu.allocateFloats(values.length)) {
      kernels.naive(Transpose.launch(n), n, in, out);
      assertThat(out.toArray()).isEqualTo(expected);
      for (var tiled : kernels.tiledFamily()) {
        out.fill(-1);
        tiled.launch(Transpose.launch(n), n, in, out);
        assertThat(out.toArray()).isEqualTo(expected);
      }
    }
    return ((FakeBackend) gpu.backend()).counts();
  }

  @KernelTest(backends = "fake", counting = true)
  void thePaddedTileWastesNothing(Device gpu) {
    transposeAllWays(gpu, 64);

    Counts counts = ((FakeBackend) gpu.backend()).counts().of("tiled<1>");
    assertThat(counts.globalStoreSectors()).isEqualTo(counts.neededStoreSectors());
    assertThat(counts.sharedLoadConflicts()).isZero();
  }

  @KernelTest(backends = "fake", counting = true)
  void thePageLeadsFromEachStepToTheNext(Device gpu) throws IOException {
    Counts counts = transposeAllWays(gpu, 64);
    Path sources = Path.of("src/main/cuda");

    assertThat(counts.of("naive").html(sources))
        .contains("Writes 8.0 times", "through shared memory");
    assertThat(counts.of("tiled<0>").html(sources))
        .contains("3,968 conflicts", "one element longer")
        .doesNotContain("Writes ");
    assertThat(counts.of("tiled<1>").html(sources)).contains("No line wastes");
    assertThat(counts.html(sources))
        .containsSubsequence("in naive<code>", "in tiled&lt;0&gt;<code>");
    Files.writeString(Path.of("target/transposes.html"), counts.html(sources));
  }

  @KernelTest(backends = "fake", counting = true)
  void onlyARaggedEdgeCoversEveryBranch(Device gpu) {
    Path sources = Path.of("src/main/cuda");
    assertThat(transposeAllWays(gpu, 32).lcov(sources)).containsPattern("BRDA:8,.*,0\n");
    assertThat(transposeAllWays(gpu, 33).lcov(sources))
        .contains("BRDA:8,")
        .doesNotContainPattern("BRDA:.*,[-0]\n");
  }

  @Test
  void printsAProfileAndAChoice() {
    assertThat(ExampleRun.of("transpose", 40).out())
        .containsPattern(" 10 .*naive")
        .contains("tiled<0>", "tiled<1>", "The tuner chooses tiled<");
    assertThat(ExampleRun.of("transpose", 0).err()).contains("Give 1 to");
  }
}

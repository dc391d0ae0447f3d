package dev.warpjar.blas;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;

import dev.warpjar.Device;
import dev.warpjar.DeviceGraph;
import dev.warpjar.DeviceStream;
import dev.warpjar.fake.FakeBackend;
import java.lang.ref.WeakReference;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

class StreamsTest {
  private final FakeBackend fake = new FakeBackend();
  private final Device gpu = Device.open(fake);

  @AfterEach
  void nothingRaced() {
    gpu.close();
    assertThat(fake.findings()).isEmpty();
  }

  @Test
  void aLinearLayer() {
    try (Blas blas = Blas.open(gpu)) {
      var x = gpu.upload(new float[] {1, 2, 3}); // 1 x 3
      var weights = gpu.upload(new float[] {1, 1, 1, -1, -1, -1}); // 2 x 3
      var bias = gpu.upload(new float[] {10, 1});
      var y = gpu.allocateFloats(2);
      Matmul layer = Matmul.of(1, 2, 3).withTransposedB().withActivation(Activation.RELU);
      MatmulRoute route = blas.multiply(layer, x, weights, bias, y); // queued, like a launch
      float[] result = y.toArray(); // 16, 0

      assertThat(result).containsExactly(16, 0);
      assertThat(route.path()).isEqualTo(MatmulPath.WARPJAR);
    }
  }

  @Test
  void aGraphOutlivesTheBlasThatItRecorded() {
    var a = gpu.upload(new float[] {3});
    var c = gpu.upload(new float[] {0});
    Matmul accumulate = Matmul.of(1, 1, 1).withBeta(1);
    DeviceGraph graph;
    try (Blas blas = Blas.open(gpu)) {
      graph = gpu.defaultStream().recordGraph(() -> blas.multiply(accumulate, a, a, c));
      assertThatIllegalStateException()
          .isThrownBy(() -> gpu.defaultStream().recordGraph(() -> blas.tune(accumulate, a, a, c)))
          .withMessageContaining("Tune first");
    }

    graph.launch();
    graph.launch();

    assertThat(c.toArray()).containsExactly(18);
  }

  @Test
  void closedLanesLeaveNothingOnTheirStreams() {
    DeviceStream stream = gpu.newStream();
    var closed = new WeakReference<>(closedAfterUse(stream));
    System.gc();
    assertThat(closed.get()).isNull();
    assertThat(stream.isIdle()).isTrue();
  }

  private Lanes closedAfterUse(DeviceStream stream) {
    Lanes lanes = new Lanes(gpu);
    lanes.enter(stream).lock.unlock();
    lanes.close();
    return lanes;
  }

  @Test
  void aClosedBlasFinishesItsProductsAndTakesNoOther() {
    var a = gpu.upload(new float[] {3});
    var c = gpu.allocateFloats(1);
    DeviceStream stream = gpu.newStream();
    Blas blas = Blas.open(gpu);
    blas.multiply(Matmul.of(1, 1, 1).on(stream), a, a, c);

    blas.close();

    assertThatIllegalStateException()
        .isThrownBy(() -> blas.multiply(Matmul.of(1, 1, 1), a, a, c))
        .withMessageContaining("Blas is closed");
    assertThat(c.toArray()).containsExactly(9);
  }

  @Test
  void aClosedDeviceTakesItsBlasAlongAndOpensNoOther() {
    var a = gpu.upload(new float[] {3});
    var c = gpu.allocateFloats(1);
    Blas blas = Blas.open(gpu);
    blas.multiply(Matmul.of(1, 1, 1), a, a, c);

    gpu.close();

    assertThatIllegalStateException().isThrownBy(() -> blas.multiply(Matmul.of(1, 1, 1), a, a, c));
    assertThatIllegalStateException().isThrownBy(() -> Blas.open(gpu));
    blas.close();
  }

  @Test
  void threadsShareABlasAndAStream() {
    Blas blas = Blas.open(gpu);
    DeviceStream[] streams = {gpu.defaultStream(), gpu.newStream()};

    IntStream.range(0, 8)
        .parallel()
        .forEach(
            i ->
                new Case(2 + i, 3, 4).check(gpu, blas, Precision.F32, it -> it.on(streams[i % 2])));
  }
}

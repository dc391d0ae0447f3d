package dev.warpjar;

import static dev.warpjar.Fixture.ONE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;

import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.assertj.core.api.InstanceOfAssertFactories;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

class GraphTest {
  @AutoClose private final Fixture<FullDriver> f = new Fixture<>(new FullDriver());
  private final DeviceStream stream = f.gpu.defaultStream();
  private final DeviceArray.OfInt array = f.gpu.upload(new int[] {0, 0});

  @Test
  void recordingRunsNothingAndAReadWaitsForAReplay() {
    DeviceGraph graph = stream.recordGraph(() -> f.store.launch(ONE, array, 3));
    assertThat(array.toArray()).containsExactly(0, 0);

    graph.launch(f.gpu.newStream());
    assertThat(array.toArray()).containsExactly(3, 0);
  }

  @Test
  void aGraphKeepsWhatWasClosedUntilItsLastLaunchHasEnded() {
    DeviceGraph graph =
        stream.recordGraph(
            () -> {
              try (var scratch = f.gpu.pool().on(stream).allocateInts(2)) {
                scratch.fill(9);
                f.store.launch(ONE, scratch, 4);
                scratch.copyTo(array);
              }
            });
    f.module.close();
    f.gpu.synchronize();
    f.driver.holdKernels(true);
    graph.launch();
    graph.close();
    f.driver.holdKernels(false);

    assertThat(array.toArray()).containsExactly(4, 9);
    f.gpu.synchronize();
    f.gpu.pool().trim();
    assertThat(f.driver.allocatedBytes()).isEqualTo(array.byteSize());
  }

  @Test
  void anUpdateChangesOnlyLaterLaunches() {
    var other = f.gpu.upload(new int[] {0, 0});
    DeviceGraph graph = stream.recordGraph(() -> f.store.launch(ONE, array, 1));
    f.driver.holdKernels(true);
    graph.launch();
    graph.update(() -> f.store.launch(ONE, other, 2));
    graph.launch();
    graph.update(
        () -> {
          f.store.launch(ONE, array.slice(1, 1), 3);
          f.store.launch(ONE, other.slice(1, 1), 4);
        });
    graph.launch();
    f.driver.holdKernels(false);

    assertThat(array.toArray()).containsExactly(1, 3);
    assertThat(other.toArray()).containsExactly(2, 4);
  }

  @Test
  void aFailedRecordingLeavesTheStreamAndTheGraphAsTheyWere() {
    DeviceGraph graph = stream.recordGraph(() -> array.fill(1));
    DeviceEvent event = f.gpu.newEvent();
    List<Runnable> refused =
        List.of(
            stream::synchronize,
            f.gpu::synchronize,
            array::toArray,
            () -> stream.record(event),
            graph::launch,
            () -> f.gpu.newStream().recordGraph(() -> {}));
    for (Runnable call : refused) {
      Runnable calls =
          () -> {
            array.fill(2);
            call.run();
          };
      assertThatIllegalStateException()
          .isThrownBy(() -> graph.update(calls))
          .withMessageContaining("while a graph is recorded");
    }

    graph.launch();
    f.store.launch(ONE, array, 5);
    assertThat(array.toArray()).containsExactly(5, 1);
  }

  @Test
  void otherThreadsUseTheStreamDuringARecording() {
    var other = f.gpu.allocateInts(1);
    Runnable elsewhere = () -> f.store.launch(ONE, other, 6);
    DeviceGraph graph = stream.recordGraph(() -> CompletableFuture.runAsync(elsewhere).join());
    assertThat(other.toArray()).containsExactly(6);

    other.fill(0);
    graph.launch();
    assertThat(other.toArray()).containsExactly(0);
  }

  @Test
  void closingTheDeviceEndsARecording() {
    assertThatIllegalStateException().isThrownBy(() -> stream.recordGraph(f.gpu::close));
  }

  @Test
  void aBackendWithoutGraphsSaysSo() {
    try (var plain = new Fixture<>(new ManualDriver())) {
      assertThatExceptionOfType(UnsupportedOperationException.class)
          .isThrownBy(() -> plain.gpu.defaultStream().recordGraph(() -> {}))
          .withMessageContaining("GRAPHS");
      assertThat(plain.gpu.openResources()).isEmpty();
    }
  }

  @Test
  void aBlockingCopyIsRefusedBeforeTheRecordedUseToo() {
    Runnable calls =
        () -> {
          array.copyFrom(new int[] {5, 5});
          f.store.launch(ONE, array.slice(1, 1), 1);
        };
    assertThatIllegalStateException()
        .isThrownBy(() -> stream.recordGraph(calls))
        .withMessageContaining("no launch would repeat it");
  }

  @Test
  void aCallWithoutItsStreamRunsAtOnceAndIsNamed() {
    DeviceStream recorded = f.gpu.newStream();
    assertThat(Fixture.logOf(() -> recorded.recordGraph(() -> f.store.launch(ONE, array, 3))))
        .singleElement(InstanceOfAssertFactories.STRING)
        .contains("Launch.on(stream)", "Kernel.launch", "GraphTest.java");
    assertThat(Fixture.logOf(() -> recorded.recordGraph(() -> array.slice(1, 1).fill(4))))
        .singleElement(InstanceOfAssertFactories.STRING)
        .contains("DeviceArray.OfInt.fill");
    assertThat(Fixture.logOf(() -> recorded.recordGraph(() -> array.fill(9, recorded)))).isEmpty();
    assertThat(array.toArray()).containsExactly(3, 4);
  }

  @Test
  void withoutTheFeatureBranchesAreRecordedInTurn() {
    Runnable both = () -> stream.branch(() -> array.fill(1), () -> f.store.launch(ONE, array, 2));
    stream.recordGraph(both).launch();
    assertThat(array.toArray()).containsExactly(2, 1);
  }
}

package dev.warpjar;

import static dev.warpjar.Fixture.ONE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;
import static org.mockito.Mockito.clearInvocations;
import static org.mockito.Mockito.spy;
import static org.mockito.Mockito.verifyNoInteractions;

import dev.warpjar.model.OpenResource;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class LifetimeTest {
  static Stream<ManualDriver> drivers() {
    return Stream.of(new ManualDriver(), new FullDriver());
  }

  @ParameterizedTest
  @MethodSource("drivers")
  void closedMemoryIsFreedBehindEveryStreamThatUsesIt(ManualDriver driver) {
    for (int streams = 1; streams <= 3; streams++) {
      try (var f = new Fixture<>(driver)) {
        var array = f.gpu.allocateInts(8);
        driver.holdKernels(true);
        for (int i = 0; i < streams; i++) {
          f.store.launch(ONE.on(f.gpu.newStream()), array.slice(i, 1), i);
        }
        array.close();
        assertThat(f.gpu.defaultStream().isIdle()).isTrue();
        f.gpu.pool().trim();
        assertThat(driver.allocatedBytes()).isEqualTo(32);

        driver.holdKernels(false);
        f.gpu.synchronize();
        f.gpu.pool().trim();
        assertThat(driver.allocatedBytes()).isZero();
      }
    }
  }

  @Test
  void aClosedStreamAndModuleOutlastTheirWork() {
    try (var f = new Fixture<>(new FullDriver())) {
      var array = f.gpu.allocateInts(1);
      f.driver.holdKernels(true);
      try (DeviceStream stream = f.gpu.newStream()) {
        f.store.launch(ONE.on(stream), array, 7);
      }
      f.module.close();
      f.driver.holdKernels(false);

      assertThat(array.toArray()).containsExactly(7);
    }
  }

  @Test
  void useAfterCloseNeverReachesTheDriver() {
    try (var f = new Fixture<>(spy(new FullDriver()))) {
      var open = f.gpu.allocateInts(1);
      var closed = f.gpu.allocateInts(2);
      var view = closed.slice(0, 1);
      DeviceStream stream = f.gpu.newStream();
      DeviceEvent event = f.gpu.newEvent();
      PinnedBuffer pinned = f.gpu.allocatePinned(4);
      MemoryPool pool = f.gpu.newPool(100);
      DeviceGraph graph = f.gpu.defaultStream().recordGraph(() -> open.fill(1));
      for (int twice = 0; twice < 2; twice++) {
        closed.close();
        stream.close();
        event.close();
        pinned.close();
        pool.close();
        graph.close();
      }
      clearInvocations(f.driver);

      List<ThrowingCallable> uses =
          List.of(
              closed::toArray,
              closed::address,
              () -> view.fill(1),
              () -> f.store.launch(ONE, view, 1),
              () -> open.copyTo(view),
              () -> f.store.launch(ONE.on(stream), open, 1),
              stream::synchronize,
              stream::lend,
              event::synchronize,
              () -> f.gpu.defaultStream().waitFor(event),
              pinned::segment,
              () -> open.copyTo(pinned, f.gpu.defaultStream()),
              () -> pool.allocateInts(1),
              graph::launch);
      for (ThrowingCallable use : uses) {
        assertThatIllegalStateException().isThrownBy(use).withMessageContaining("closed");
      }
      verifyNoInteractions(f.driver);
    }
  }

  @Test
  void aClosedDeviceRefusesEverything() {
    var f = new Fixture<>(new FullDriver());
    var array = f.gpu.allocateInts(1);
    f.close();

    assertThat(array.isClosed()).isTrue();
    assertThatIllegalStateException().isThrownBy(array::toArray);
    assertThatIllegalStateException().isThrownBy(() -> f.store.launch(ONE, array, 1));
    assertThatIllegalStateException().isThrownBy(f.gpu::newStream);
    array.close();
    f.close();
  }

  @Test
  void closingAPinnedBufferDuringACopyIsSafe() {
    try (var f = new Fixture<>(new FullDriver())) {
      var array = f.gpu.allocateInts(2);
      PinnedBuffer pinned = f.gpu.allocatePinned(8);
      var segment = pinned.segment().fill((byte) 1);
      f.driver.holdKernels(true);
      f.store.launch(ONE, array, 0);
      array.copyFrom(pinned, f.gpu.defaultStream());
      pinned.close();
      f.driver.holdKernels(false);
      f.gpu.synchronize();

      assertThat(array.toArray()).containsExactly(0x01010101, 0x01010101);
      assertThatIllegalStateException().isThrownBy(() -> segment.fill((byte) 0));
    }
  }

  @Test
  void importedMemoryIsReleasedOnceAfterItsWork() {
    try (var f = new Fixture<>(new FullDriver())) {
      long address = f.driver.allocate(1, 4);
      AtomicInteger releases = new AtomicInteger();
      var imported = f.gpu.importMemory(address, 4, releases::incrementAndGet);
      f.driver.holdKernels(true);
      f.store.launch(ONE, imported, 1);
      imported.close();
      assertThat(releases).hasValue(0);

      f.driver.holdKernels(false);
      f.gpu.synchronize();
      assertThat(releases).hasValue(1);
      f.driver.free(1, address);
    }
  }

  @Test
  void leaksAreReportedWithTheirSite() {
    var f = new Fixture<>(new FullDriver(), DeviceOptions.DEFAULT.withOriginTracking(true));
    for (int i = 0; i < 3; i++) {
      var _ = f.gpu.upload(new float[10]);
    }
    f.gpu.newEvent().close();
    var _ = f.gpu.newStream();

    assertThat(f.gpu.openResources())
        .extracting(OpenResource::description)
        .containsExactly(
            "array of 10 floats", "array of 10 floats", "array of 10 floats", "stream");
    assertThat(Fixture.logOf(f::close))
        .singleElement()
        .asString()
        .contains("3 with 120 bytes", "LifetimeTest.leaksAreReportedWithTheirSite");
  }

  @Test
  void aSecondThreadThatClosesTheDeviceWaitsForTheRelease() throws InterruptedException {
    try (var f = new Fixture<>(new FullDriver())) {
      f.driver.holdKernels(true);
      f.store.launch(ONE, f.gpu.allocateInts(1), 1);
      Thread first = Thread.ofPlatform().start(f.gpu::close);
      while (!f.gpu.isClosed()) {
        Thread.onSpinWait();
      }
      AtomicInteger leftOnReturn = new AtomicInteger(-1);
      Thread second =
          Thread.ofPlatform()
              .start(
                  () -> {
                    f.gpu.close();
                    leftOnReturn.set(f.driver.liveObjects());
                  });
      while (second.isAlive() && second.getState() != Thread.State.WAITING) {
        Thread.onSpinWait();
      }
      f.driver.holdKernels(false);
      first.join();
      second.join();
      assertThat(leftOnReturn).hasValue(0);
    }
  }
}

package dev.warpjar;

import static dev.warpjar.Fixture.ONE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;

import dev.warpjar.model.DeviceOutOfMemoryException;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReference;
import java.util.concurrent.locks.LockSupport;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/** No call waits for more than it must. Each of these ends only if that holds. */
@Timeout(value = 60, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class LivenessTest {
  @Test
  void aBudgetDoesNotWaitForOtherPoolsArrays() {
    try (var f = new Fixture<>(new ManualDriver())) {
      f.driver.holdKernels(true);
      try (var others = f.gpu.allocateInts(1)) {
        f.store.launch(ONE, others, 1);
      }
      MemoryPool tenant = f.gpu.newPool(4);
      try (var own = tenant.allocateInts(1)) {
        own.fill(1, f.gpu.newStream());
      }
      var _ = tenant.allocateInts(1);
      assertThatExceptionOfType(DeviceOutOfMemoryException.class)
          .isThrownBy(() -> tenant.allocateInts(1));
    }
  }

  @Test
  void aDevicesDeadlineHoldsWhileAnotherThreadHasAStream() {
    try (var f = new Fixture<>(new ManualDriver());
        StreamLoan _ = f.gpu.defaultStream().lend()) {
      var done = CompletableFuture.supplyAsync(() -> f.gpu.synchronize(Duration.ofMillis(1)));
      assertThat(done.join()).isFalse();
    }
  }

  @Test
  void aSharedStreamsFutureDoesNotWaitForTheOtherLibrarysLaterWork() throws Exception {
    ManualDriver driver = new ManualDriver();
    try (var f = new Fixture<>(driver)) {
      DeviceStream shared = f.gpu.newStream();
      long handle = shared.handle();
      driver.holdKernels(true);
      f.store.launch(ONE.on(shared), f.gpu.allocateInts(1), 1);
      CompletableFuture<Void> earlier = shared.whenDone();
      synchronized (driver) {
        driver.queue(handle, earlier::isDone);
      }
      driver.holdKernels(false);
      assertThat(earlier.get()).isNull();
    }
  }

  @Test
  void aReleaseMayCloseTheDevice() throws Exception {
    CompletableFuture<Integer> leftAtTheEnd = new CompletableFuture<>();
    ManualDriver driver =
        new ManualDriver() {
          @Override
          public void releaseContext(int ordinal) {
            leftAtTheEnd.complete(liveObjects());
          }
        };
    Device gpu = Device.open(ManualDriver.backendOf(driver));
    gpu.importMemory(1024, 4, gpu::close).close();
    assertThat(gpu.isClosed()).isTrue();
    assertThat(leftAtTheEnd.get()).isZero();
  }

  @Test
  void anErrorInACallbackDoesNotStopTheClosing() {
    try (var f = new Fixture<>(new ManualDriver())) {
      f.gpu
          .newStream()
          .onDestroy(
              () -> {
                throw new NoClassDefFoundError("the library's");
              });
      assertThat(Fixture.logOf(f.gpu::close)).containsExactly("A stream's last action failed.");
    }
  }

  @Test
  void lastActionsThatCloseThingsDoNotNest() {
    try (var f = new Fixture<>(new ManualDriver())) {
      var array = f.gpu.allocateInts(1);
      AtomicInteger depth = new AtomicInteger();
      AtomicInteger deepest = new AtomicInteger();
      f.driver.holdKernels(true);
      for (int i = 0; i < 10; i++) {
        var workspace = f.gpu.allocateInts(1);
        try (DeviceStream stream = f.gpu.newStream()) {
          f.store.launch(ONE.on(stream), array, i);
          stream.onDestroy(
              () -> {
                deepest.accumulateAndGet(depth.incrementAndGet(), Math::max);
                workspace.close();
                depth.decrementAndGet();
              });
        }
      }
      f.driver.holdKernels(false);
      f.gpu.synchronize();
      assertThat(deepest).hasValue(1);
    }
  }

  /** A driver that parks, as on a lock, takes the permit that was meant to wake the watcher. */
  @Test
  void aFutureThatIsMadeDuringAPollIsWatchedAtOnce() throws Exception {
    AtomicReference<Runnable> duringPoll = new AtomicReference<>(() -> {});
    ManualDriver driver =
        new ManualDriver() {
          @Override
          public synchronized boolean isStreamDone(long context, long stream) {
            duringPoll.getAndSet(() -> {}).run();
            LockSupport.parkNanos(1);
            return super.isStreamDone(context, stream);
          }
        };
    try (var f = new Fixture<>(driver)) {
      var array = f.gpu.allocateInts(1);
      DeviceStream other = f.gpu.newStream();
      for (int lostSeconds = 0; lostSeconds < 100; lostSeconds++) {
        CompletableFuture<CompletableFuture<Void>> second = new CompletableFuture<>();
        array.fill(1);
        duringPoll.set(() -> second.complete(other.whenDone()));
        var _ = f.gpu.defaultStream().whenDone();
        assertThat(second.get().get()).isNull();
      }
    }
  }
}

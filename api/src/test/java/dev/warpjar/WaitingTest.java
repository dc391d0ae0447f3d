package dev.warpjar;

import static dev.warpjar.Fixture.ONE;
import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.warpjar.model.DeviceFaultException;
import dev.warpjar.model.DriverCodes;
import dev.warpjar.model.WaitInterruptedException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

@Timeout(60)
class WaitingTest {
  private static final Duration BRIEFLY = Duration.ofMillis(2);

  @AutoClose private final Fixture<FullDriver> f = new Fixture<>(new FullDriver());
  private final DeviceArray.OfInt array = f.gpu.allocateInts(1);
  private final DeviceStream stream = f.gpu.defaultStream();

  @BeforeEach
  void queueAKernelThatDoesNotEnd() {
    f.driver.holdKernels(true);
    f.store.launch(ONE, array, 5);
  }

  @Test
  void aDeadlinePassesAndTheWorkGoesOn() {
    DeviceEvent event = stream.record();
    assertThat(stream.synchronize(BRIEFLY)).isFalse();
    assertThat(event.synchronize(Duration.ZERO)).isFalse();
    assertThat(f.gpu.synchronize(BRIEFLY.negated())).isFalse();

    f.driver.holdKernels(false);
    assertThat(stream.synchronize(Duration.ofSeconds(Long.MAX_VALUE))).isTrue();
    assertThat(array.toArray()).containsExactly(5);
  }

  @Test
  void aFutureCoversOnlyEarlierWork() throws Exception {
    DeviceStream other = f.gpu.newStream();
    f.gpu.allocateInts(1).fill(1, other);
    CompletableFuture<Void> earlier = other.whenDone();
    other.waitFor(stream.record());
    CompletableFuture<Void> later = other.whenDone();

    earlier.get();
    assertThat(later).isNotDone();
    f.driver.holdKernels(false);
    assertThat(later.thenApply(_ -> array.toArray()).get()).containsExactly(5);
  }

  @Test
  void anEventsFutureOutlastsItsClosing() throws Exception {
    CompletableFuture<Void> future;
    try (DeviceEvent event = stream.record()) {
      future = event.whenDone();
    }
    f.driver.holdKernels(false);
    assertThat(future).succeedsWithin(30, SECONDS);
  }

  @Test
  void waitingVirtualThreadsLeaveTheirCarriersFree() throws Exception {
    List<Future<int[]>> reads = new ArrayList<>();
    try (var threads = Executors.newVirtualThreadPerTaskExecutor()) {
      for (int i = 0; i < 500; i++) {
        reads.add(threads.submit(array::toArray));
      }
      threads.submit(() -> f.driver.holdKernels(false)).get();
    }
    for (Future<int[]> read : reads) {
      assertThat(read.get()).containsExactly(5);
    }
  }

  @Test
  void anInterruptEndsAWaitAndStaysSet() throws Exception {
    for (Thread.Builder kind : List.of(Thread.ofPlatform(), Thread.ofVirtual())) {
      CompletableFuture<Boolean> stillSet = new CompletableFuture<>();
      Runnable waiter =
          () -> {
            try {
              stream.synchronize();
            } catch (WaitInterruptedException e) {
              stillSet.complete(Thread.interrupted());
            }
          };
      kind.start(waiter).interrupt();
      assertThat(stillSet.get()).isTrue();
    }
  }

  @Test
  void aWithdrawnCallbackDoesNotRunAndItsTwinDoes() {
    AtomicInteger runs = new AtomicInteger();
    Runnable count = runs::incrementAndGet;
    try (DeviceStream own = f.gpu.newStream()) {
      own.onDestroy(count);
      Registration withdrawn = own.onDestroy(count);
      withdrawn.close();
      withdrawn.close();
    }
    assertThat(runs).hasValue(1);
  }

  @Test
  void aFaultReachesFuturesListenersAndEveryDeviceOfTheGpu() throws Exception {
    try (Device twin = Device.open(ManualDriver.backendOf(f.driver))) {
      CompletableFuture<DeviceFaultException> heard = new CompletableFuture<>();
      twin.onFault(heard::complete);
      CompletableFuture<Void> pending = stream.whenDone();
      f.driver.fault(DriverCodes.ILLEGAL_ADDRESS);

      assertThatThrownBy(pending::get).hasCauseInstanceOf(DeviceFaultException.class);
      assertThat(heard.get().recentLaunches())
          .containsExactly("ptx.store, grid 1x1x1, block 1x1x1");
      f.driver.fault(DriverCodes.LAUNCH_FAILED);
      assertThatExceptionOfType(DeviceFaultException.class)
          .isThrownBy(() -> twin.allocateInts(1))
          .matches(e -> e.code() == DriverCodes.ILLEGAL_ADDRESS);
      assertThat(Fixture.logOf(f.gpu::close)).isEmpty();
    }
  }

  @Test
  void anExportedStreamsWaitCoversTheOtherLibrarysWork() {
    DeviceStream shared = f.gpu.newStream();
    long handle = shared.handle();
    shared.synchronize();
    boolean[] ended = {false};
    f.driver.queue(handle, () -> ended[0]);

    assertThat(shared.isIdle()).isFalse();
    assertThat(shared.synchronize(BRIEFLY)).isFalse();
    ended[0] = true;
    assertThat(shared.synchronize(Duration.ofSeconds(30))).isTrue();
  }

  @Test
  void aLoanKeepsItsArraysUntilTheLibrarysWorkHasEnded() {
    var lent = f.gpu.allocateInts(1);
    try (StreamLoan loan = stream.lend()) {
      f.driver.fill(loan.contextHandle(), loan.streamHandle(), loan.address(lent), 1, 4, 1);
    }
    lent.close();
    assertThat(stream.isIdle()).isFalse();
    assertThat(f.driver.allocatedBytes()).isEqualTo(8);
  }

  @Test
  void aLostDeviceIsClosedWithoutAWord() {
    f.driver.fault(DriverCodes.DEVICE_LOST);
    assertThatThrownBy(stream::synchronize)
        .isInstanceOf(DeviceFaultException.class)
        .hasMessageContaining("is lost");
    assertThat(Fixture.logOf(f.gpu::close)).isEmpty();
  }
}

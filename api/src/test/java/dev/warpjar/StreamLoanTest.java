package dev.warpjar;

import static dev.warpjar.Fixture.ONE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;

import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/** A loan is one operation, whatever its thread calls before the library has queued its work. */
@Timeout(60)
class StreamLoanTest {
  @AutoClose private final Fixture<FullDriver> f = new Fixture<>(new FullDriver());
  private final DeviceStream stream = f.gpu.defaultStream();
  private final DeviceArray.OfInt array = f.gpu.upload(new int[] {0});

  private void queueLibrarysFill(StreamLoan loan, long address) {
    f.driver.fill(loan.contextHandle(), loan.streamHandle(), address, 7, Integer.BYTES, 1);
  }

  @Test
  void aPollDoesNotTakeItForDone() {
    try (StreamLoan loan = stream.lend()) {
      long address = loan.address(array);
      assertThat(stream.isIdle()).isFalse();
      queueLibrarysFill(loan, address);
    }
    assertThat(stream.isIdle()).isTrue();
    assertThat(array.toArray()).containsExactly(7);
  }

  @Test
  void anArrayThatIsClosedInItIsFreedBehindTheLibrarysWork() {
    var other = f.gpu.allocateInts(1);
    try (StreamLoan loan = stream.lend()) {
      long address = loan.address(array);
      array.close();
      f.store.launch(ONE, other, 1);
      var _ = f.gpu.allocateInts(0);
      queueLibrarysFill(loan, address);
    }
    f.gpu.synchronize();
    assertThat(f.gpu.pool().usedBytes()).isEqualTo(other.byteSize());
  }

  @Test
  void waitingForItsStreamIsRefused() {
    try (StreamLoan _ = stream.lend()) {
      assertThatIllegalStateException()
          .isThrownBy(stream::synchronize)
          .withMessageContaining("is lent");
    }
    stream.synchronize();
  }

  @Test
  void itEndsWithTheRecordingThatItBeganIn() {
    Runnable forgetful =
        () -> {
          var _ = stream.lend();
          throw new IllegalStateException("the library failed");
        };
    assertThatIllegalStateException()
        .isThrownBy(() -> stream.recordGraph(forgetful))
        .withMessage("the library failed");
    array.fill(5);
    assertThat(array.toArray()).containsExactly(5);
  }

  @Test
  void itOutlastsARecordingWithinIt() {
    try (StreamLoan loan = stream.lend()) {
      stream.recordGraph(() -> array.fill(5)).close();
      queueLibrarysFill(loan, loan.address(array));
    }
    assertThat(array.toArray()).containsExactly(7);
  }

  @Test
  void closingTheDeviceEndsIt() {
    Runnable forgetful =
        () -> {
          StreamLoan loan = stream.lend();
          f.gpu.close();
          assertThatIllegalStateException().isThrownBy(loan::streamHandle);
        };
    CompletableFuture.runAsync(forgetful, Thread::startVirtualThread).join();
    assertThat(f.driver.liveObjects()).isZero();
  }

  @Test
  void closingAnInnerOneTwiceLeavesTheOuterOneOpen() {
    try (StreamLoan outer = stream.lend()) {
      for (int i = 0; i < 200; i++) {
        StreamLoan inner = stream.lend();
        inner.close();
        inner.close();
        assertThatIllegalStateException().isThrownBy(inner::streamHandle);
      }
      assertThat(stream.isLent()).isTrue();
      queueLibrarysFill(outer, outer.address(array));
    }
    assertThat(stream.isLent()).isFalse();
    assertThat(array.toArray()).containsExactly(7);
  }

  @Test
  void closingAnEarlierOneAgainLeavesTheNextOneOpen() {
    StreamLoan earlier = stream.lend();
    earlier.close();
    try (StreamLoan _ = stream.lend()) {
      earlier.close();
      assertThat(stream.isLent()).isTrue();
    }
  }

  @Test
  void oneThatOutlivesItsThreadIsEndedAndNamed() throws InterruptedException {
    Thread.ofPlatform().name("forgetful").start(stream::lend).join();
    assertThat(Fixture.logOf(f.gpu::close)).anyMatch(line -> line.contains("forgetful"));
  }

  @Test
  void ofThoseWhoWaitForOneOnlyTheFirstKeepsWaking() throws InterruptedException {
    List<Thread> waiters;
    try (StreamLoan _ = stream.lend()) {
      waiters =
          Stream.generate(() -> Thread.startVirtualThread(() -> array.fill(7, stream)))
              .limit(50)
              .toList();
      long deadline = System.nanoTime() + Duration.ofSeconds(20).toNanos();
      while (waiters.stream().filter(it -> it.getState() == Thread.State.WAITING).count() < 49) {
        assertThat(System.nanoTime() - deadline).as("they never came to rest").isNegative();
        Thread.sleep(1);
      }
    }
    for (Thread waiter : waiters) {
      waiter.join();
    }
    assertThat(array.toArray()).containsExactly(7);
  }
}

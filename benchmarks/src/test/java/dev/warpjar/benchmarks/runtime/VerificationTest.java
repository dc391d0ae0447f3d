package dev.warpjar.benchmarks.runtime;

import static org.assertj.core.api.Assertions.assertThatIllegalStateException;
import static org.assertj.core.api.Assertions.assertThatNoException;

import java.lang.foreign.MemorySegment;
import org.junit.jupiter.api.Test;

class VerificationTest {

  @Test
  void warpjarPassesAfterEachKindOfWork() {
    try (WarpjarContender warpjar = new WarpjarContender("fake")) {
      for (Work work : Work.values()) {
        int operations = work == Work.REPLAY ? 1 : Work.THREADS;
        long _ = warpjar.prepare(work, 4096).nanosFor(operations);
        assertThatNoException().as(work.name()).isThrownBy(warpjar::verify);
      }
    }
  }

  @Test
  void aCopyThatDoesNothingIsCaughtInEitherDirection() {
    MemorySegment host = MemorySegment.ofArray(new int[16]);
    MemorySegment device = MemorySegment.ofArray(new int[16]);
    Runnable up = () -> device.copyFrom(host);
    Runnable down = () -> host.copyFrom(device);
    new Copies(host, up, down).verifyRoundTrip(() -> {}, "right");
    assertThatIllegalStateException()
        .isThrownBy(() -> new Copies(host, () -> {}, down).verifyRoundTrip(() -> {}, "no upload"));
    assertThatIllegalStateException()
        .isThrownBy(() -> new Copies(host, up, () -> {}).verifyRoundTrip(() -> {}, "no download"));
  }
}

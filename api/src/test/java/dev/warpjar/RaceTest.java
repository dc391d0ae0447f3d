package dev.warpjar;

import static dev.warpjar.Fixture.ONE;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

@Timeout(120)
class RaceTest {
  private static final int THREADS = 6;

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void closingUnderOtherThreadsGivesThemAnExceptionAndNothingWorse(boolean wholeDevice)
      throws Exception {
    for (int round = 0; round < 30; round++) {
      try (var f = new Fixture<>(round % 3 == 0 ? new ManualDriver() : new FullDriver());
          var threads =
              Executors.newThreadPerTaskExecutor(
                  (round % 2 == 0 ? Thread.ofVirtual() : Thread.ofPlatform()).factory())) {
        var shared = f.gpu.allocateInts(THREADS);
        CountDownLatch busy = new CountDownLatch(1 + round);
        List<Future<String>> endings = new ArrayList<>();
        for (int i = 0; i < THREADS; i++) {
          var slot = shared.slice(i, 1);
          endings.add(threads.submit(() -> useUntilClosed(f, slot, busy)));
        }
        busy.await();
        (wholeDevice ? f.gpu : shared).close();

        for (Future<String> ending : endings) {
          assertThat(ending.get()).contains("closed");
        }
      }
    }
  }

  private static String useUntilClosed(Fixture<?> f, DeviceArray.OfInt slot, CountDownLatch busy) {
    for (int value = 0; ; value++) {
      try (DeviceStream stream = f.gpu.newStream();
          var own = f.gpu.pool().on(stream).allocateInts(1)) {
        f.store.launch(ONE.on(stream), slot, value);
        slot.copyTo(own, stream);
        assertThat(own.toArray()).containsExactly(value);
        f.store.launch(ONE.on(stream), own, 0);
      } catch (IllegalStateException e) {
        return e.getMessage();
      } finally {
        busy.countDown();
      }
    }
  }
}

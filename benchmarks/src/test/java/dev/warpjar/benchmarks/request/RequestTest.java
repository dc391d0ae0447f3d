package dev.warpjar.benchmarks.request;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;

import dev.warpjar.Device;
import dev.warpjar.benchmarks.kernels.Vectors;
import dev.warpjar.fake.FakeBackend;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class RequestTest {
  private static final int ELEMENTS = 8;

  private final List<float[]> seen = new ArrayList<>();

  @ParameterizedTest
  @EnumSource
  void warpjarAnswersEveryCallerRightly(Load load) {
    try (Device gpu = Device.open(new FakeBackend());
        WarpjarRequests warpjar = new WarpjarRequests(gpu, Vectors.load(gpu))) {
      int requests = 2 * load.callers;
      assertThat(warpjar.trial(load, ELEMENTS, new Latencies(requests)).nanosFor(requests))
          .isPositive();
    }
  }

  @Test
  void aStaleInputOrAnswerIsCaught() {
    List<Request> stale =
        List.of(
            (x, y) -> saxpy(first(x), y),
            (x, y) -> saxpy(x, first(y)),
            (x, y) -> first(saxpy(x, y)));
    for (Request request : stale) {
      seen.clear();
      Caller caller = new Caller(request, ELEMENTS);
      long _ = caller.send();
      assertThatIllegalStateException().isThrownBy(caller::send).withMessageContaining("came back");
    }
  }

  @Test
  void theThreadsOfEveryRowCanShareItsTurnsAndTheirLeadIns() {
    assertThat(Row.ALL)
        .allMatch(row -> row.requests() % (10 * row.load().callers) == 0)
        .allMatch(row -> row.requests() % (10 * row.load().platformThreads()) == 0);
  }

  @Test
  void latenciesLeaveOutTheWarmUpAndTheLeadIns() {
    Latencies latencies = new Latencies(100);
    long[][] even = {LongStream.rangeClosed(1, 100).map(micros -> 1000 * micros).toArray()};
    long[][] skewed = {LongStream.range(0, 100).map(i -> i < 98 ? 1000 : 9000).toArray()};
    latencies.addTurn(skewed);
    assertThat(latencies.judgeLast(1).outcome()).isEqualTo("MISSED: 9.00 (9 and 1 us)");
    latencies.addTurn(even);
    latencies.addTurn(new long[][] {{1_000_000}});
    assertThat(latencies.judgeLast(1).outcome()).isEqualTo("met: 1.96 (100 and 51 us)");
  }

  private float[] first(float[] values) {
    seen.add(values.clone());
    return seen.getFirst();
  }

  private static float[] saxpy(float[] x, float[] y) {
    float[] sum = new float[x.length];
    for (int i = 0; i < sum.length; i++) {
      sum[i] = Request.FACTOR * x[i] + y[i];
    }
    return sum;
  }
}

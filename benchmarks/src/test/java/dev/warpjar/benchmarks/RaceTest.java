package dev.warpjar.benchmarks;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

class RaceTest {
  private final List<byte[]> kept = new ArrayList<>();
  private int turns;

  @Test
  void aDriftThatHitsEveryoneCancelsOutOfTheRatio() {
    // Both contenders' turns of a round see the same drift. The first round is the warm-up.
    long[] drift = {1_000_000, 1000, 9000, 2000};
    Standings standings =
        new Race("work", Unit.MICROSECONDS, 5)
            .addForeign("floor", count -> count * drift[turns++ / 2])
            .addForeign("slow", count -> 3L * count * drift[turns++ / 2])
            .run(Duration.ZERO);
    assertThat(standings.timeRatio("slow", "floor")).isEqualTo(3);
    assertThat(standings.figure("floor")).isEqualTo("2.00");
    assertThat(standings.garbageBytes("floor")).isNaN();
    assertThat(standings.table())
        .contains("work (3 rounds of 5)")
        .containsPattern("slow +6.00 +6.00 .. 27.0 +3.000");
  }

  @Test
  void garbageIsCountedForEachOperation() {
    Standings standings =
        new Race("work", Unit.MICROSECONDS, 5)
            .add("wasteful", Trial.of(() -> kept.add(new byte[1_000_000]), kept::clear))
            .run(Duration.ZERO);
    assertThat(standings.garbageBytes("wasteful")).isBetween(1e6, 1.9e6);
  }
}

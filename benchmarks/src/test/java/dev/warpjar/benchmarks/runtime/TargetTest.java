package dev.warpjar.benchmarks.runtime;

import static dev.warpjar.benchmarks.runtime.Field.CXX;
import static dev.warpjar.benchmarks.runtime.Field.FFM;
import static dev.warpjar.benchmarks.runtime.Field.JCUDA;
import static org.assertj.core.api.Assertions.assertThat;

import dev.warpjar.benchmarks.Race;
import dev.warpjar.benchmarks.Standings;
import dev.warpjar.benchmarks.Unit;
import java.time.Duration;
import org.junit.jupiter.api.Test;

class TargetTest {
  private byte[] kept = {};

  private final Standings standings =
      new Race("work", Unit.MILLISECONDS, 1)
          .addForeign(CXX, _ -> 100_000_000)
          .add(
              FFM,
              _ -> {
                kept = new byte[kept.length + 1000];
                return 125_000_000;
              })
          .run(Duration.ZERO);

  @Test
  void judgesEachKindOfBoundFromBothSides() {
    assertThat(Target.timeAtMost(1.25, CXX).verdict(standings)).isEqualTo("met: 1.250");
    assertThat(Target.timeAtMost(1.24, CXX).verdict(standings)).isEqualTo("MISSED: 1.250");
    assertThat(Target.rateAtLeast(0.8, CXX).verdict(standings)).isEqualTo("met: 0.800");
    assertThat(Target.rateAtLeast(0.81, CXX).verdict(standings)).isEqualTo("MISSED: 0.800");
    assertThat(Target.millisAbove(25, CXX).verdict(standings)).isEqualTo("met: +25 ms");
    assertThat(Target.millisAbove(24, CXX).verdict(standings)).isEqualTo("MISSED: +25 ms");
  }

  @Test
  void garbageOrAnAbsentReferenceIsNeverAPass() {
    assertThat(Target.timeAtMost(2, CXX).withoutGarbage().verdict(standings)).startsWith("MISSED");
    assertThat(Target.rateAtLeast(0.1, JCUDA).verdict(standings)).isEqualTo("no JCuda");
  }
}

package dev.warpjar.benchmarks;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;

class TargetTest {
  private static final String CXX = "C++";
  private static final String FFM = "Warpjar";
  private static final String JCUDA = "JCuda";
  private static final String CUPY = "CuPy";

  private byte[] kept = {};

  private final Standings standings =
      new Race("work", Unit.MILLISECONDS, 1)
          .addForeign(CXX, _ -> 100_000_000)
          .addForeign(CUPY, _ -> 500_000_000)
          .add(
              FFM,
              _ -> {
                kept = new byte[kept.length + 1000];
                return 125_000_000;
              })
          .run(Duration.ZERO);

  @Test
  void judgesEachKindOfBoundFromBothSides() {
    assertThat(outcome(Target.timeAtMost(1.25, CXX))).isEqualTo("met: 1.250");
    assertThat(outcome(Target.timeAtMost(1.24, CXX))).isEqualTo("MISSED: 1.250");
    assertThat(outcome(Target.rateAtLeast(0.8, CXX))).isEqualTo("met: 0.800");
    assertThat(outcome(Target.rateAtLeast(0.81, CXX))).isEqualTo("MISSED: 0.800");
    assertThat(outcome(Target.millisAbove(25, CXX))).isEqualTo("met: +25 ms");
    assertThat(outcome(Target.millisAbove(24, CXX))).isEqualTo("MISSED: +25 ms");
    assertThat(outcome(Target.microsAtMost(125_000))).startsWith("met");
    assertThat(outcome(Target.microsAtMost(124_999))).startsWith("MISSED");
  }

  @Test
  void garbageOrAnAbsentReferenceIsNeverAPass() {
    assertThat(outcome(Target.timeAtMost(2, CXX).withoutGarbage())).startsWith("MISSED");
    assertThat(outcome(Target.rateAtLeast(0.1, JCUDA))).isEqualTo("not judged: no JCuda");
  }

  @Test
  void ofSeveralReferencesTheQuickestCountsAndAllMustRun() {
    assertThat(outcome(Target.timeAtMost(1, CUPY, CXX))).isEqualTo("MISSED: 1.250");
    assertThat(outcome(Target.timeAtMost(1, CUPY, JCUDA))).isEqualTo("not judged: no JCuda");
  }

  @Test
  void aSummaryHasAColumnForEachContenderThatRan() {
    Summary table = new Summary(FFM, List.of(CXX, JCUDA, FFM));
    table.add(standings, Target.timeAtMost(1.3, CXX));
    assertThat(table.toString())
        .isEqualTo(
            """
            | Work | Unit | C++ | Warpjar | Target | Warpjar is |
            |---|---|---|---|---|---|
            | work | ms | 100 | 125 | time <= 1.3 x C++ | met: 1.250 |
            """);
  }

  private String outcome(Target target) {
    return target.judge(standings, FFM).outcome();
  }
}

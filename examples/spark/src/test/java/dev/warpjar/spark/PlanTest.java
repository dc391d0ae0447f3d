package dev.warpjar.spark;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.List;
import org.junit.jupiter.api.Test;

class PlanTest {
  private static final long PART_BYTES = 128 << 20;

  private static FvecsFiles files(int dimension, long count) {
    return new FvecsFiles("files", dimension, count, List.of());
  }

  @Test
  void cutsTenBillionVectorsIntoSplitsThatFit() {
    Plan plan = Plan.of(files(128, 10_000_000_000L), files(128, 100_000), 10, PART_BYTES, 64);

    assertThat(plan.splitLength()).isEqualTo(260_111); // 516 bytes each
    assertThat(plan.splits()).isEqualTo(38_446);
    assertThat(plan.batches()).isEqualTo(7);
  }

  @Test
  void givesEverySlotASplitOfASmallBase() {
    assertThat(Plan.of(files(8, 1000), files(8, 1), 1, PART_BYTES, 8).splits()).isEqualTo(8);
  }

  @Test
  void aSplitHoldsAVectorAndFitsAnArray() {
    FvecsFiles base = files(255, 1L << 30);
    assertThat(Plan.of(base, files(255, 1), 1, 1, 1).splitLength()).isOne();
    assertThat(Plan.of(base, files(255, 1), 1, 1L << 40, 1).splitLength()).isEqualTo(1 << 20);
  }

  @Test
  void refusesWhatCannotBeMet() {
    FvecsFiles base = files(8, 5000);
    assertThatThrownBy(() -> Plan.of(base, files(9, 1), 1, PART_BYTES, 1))
        .hasMessageContaining("The dimensions differ");
    assertThatThrownBy(() -> Plan.of(base, base, 0, PART_BYTES, 1))
        .hasMessageContaining("from 1 to 4096");
    assertThatThrownBy(() -> Plan.of(files(0, 0), base, 1, PART_BYTES, 1))
        .hasMessageContaining("only 0 vectors");
    assertThatThrownBy(() -> Plan.of(base, files(8, 12_800_001), 4096, PART_BYTES, 1))
        .hasMessageContaining("this search takes 12800000");
  }
}

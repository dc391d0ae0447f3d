package dev.warpjar.backend.fake.program;

import static org.assertj.core.api.Assertions.assertThat;

import dev.warpjar.ptx.syntax.PtxModule;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class ArrangementTest {
  private static Arrangement arrange(String body) {
    String text =
        ".version 8.0\n.target sm_75\n.entry k() { .reg .pred p; .reg .u32 r<99999>; "
            + body
            + " }";
    return new Arrangement(
        new Routine(PtxModule.parse(text).kernels().getFirst(), new Scope(null), Map.of()));
  }

  @Test
  void aJoinComesAfterABranchThatTheTextPutsLast() {
    Arrangement code = arrange("@p bra cold; join: exit; cold: mov.u32 r0, 1; bra join;");

    assertThat(code.positionOf(2)).isLessThan(code.positionOf(1));
  }

  @Test
  void anExitComesAfterItsLoop() {
    Arrangement code = arrange("head: @p bra body; exit; body: mov.u32 r0, 1; bra head;");

    assertThat(code.positionOf(3)).isLessThan(code.positionOf(1));
  }

  @Test
  void aLongChainOfBlocksNeedsFewSlotsAndNoDeepStack() {
    String chain =
        IntStream.range(0, 20_000)
            .mapToObj(i -> "L%d: add.u32 r%d, r%d, 1; @p bra L%d;".formatted(i, i + 1, i, i + 1))
            .collect(Collectors.joining("\n", "", "L20000: exit;"));

    assertThat(arrange(chain).slots.count()).isEqualTo(3);
  }

  @Test
  void aValueThatALaterRoundReadsKeepsItsSlot() {
    Arrangement code =
        arrange("again: mov.u32 r0, 1; @p mov.u32 r1, 2; st.u32 [0], r1; bra again;");

    assertThat(code.slots.count()).isEqualTo(3);
  }
}

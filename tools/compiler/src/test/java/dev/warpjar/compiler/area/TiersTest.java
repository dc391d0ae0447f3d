package dev.warpjar.compiler.area;

import static org.assertj.core.api.Assertions.assertThat;

import dev.warpjar.ptx.ComputeCapability;
import dev.warpjar.ptx.PtxTier;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class TiersTest {
  private static List<PtxTier> tiers(String names) {
    return Stream.of(names.split(" ", -1)).map(name -> PtxTier.parse("sm_" + name)).toList();
  }

  private static Set<PtxTier> distinct(Map<PtxTier, String> code) {
    Map<PtxTier, String> ptx = new HashMap<>();
    code.forEach((tier, body) -> ptx.put(tier, ".target " + tier + "\n" + body));
    return Tiers.distinct(ptx);
  }

  private static Set<PtxTier> distinct(String names, String bodies) {
    Map<PtxTier, String> code = new HashMap<>();
    tiers(names).forEach(tier -> code.put(tier, "" + bodies.charAt(code.size())));
    return distinct(code);
  }

  @Test
  void defaultsHaveEachGenerationFromTheBaseline() {
    assertThat(Tiers.defaults(tiers("70 72 75 80 86 89 90 100 103 120 121 130")))
        .isEqualTo(tiers("75 80 89 90 100 120 130"));
  }

  @Test
  void repeatedCodeIsDroppedOnlyWhereNoDeviceNotices() {
    assertThat(distinct("75 80 90 90a", "AAAA")).containsExactlyElementsOf(tiers("75"));
    assertThat(distinct("75 80 90", "ABA")).containsExactlyElementsOf(tiers("75 80 90"));
    assertThat(distinct("75 90a 100", "ABA")).containsExactlyElementsOf(tiers("75 90a"));
    assertThat(distinct("90a 100", "AA")).containsExactlyElementsOf(tiers("90a 100"));
    assertThat(distinct("100f 103 120", "AAA")).containsExactlyElementsOf(tiers("100f 103"));
  }

  @Test
  void everyDeviceKeepsItsCode() {
    Random random = new Random(7);
    for (int round = 0; round < 200; round++) {
      Map<PtxTier, String> code = new HashMap<>();
      for (PtxTier tier : tiers("75 80 89 90 90a 100 100f 100a 103 103f 120 120f 121a")) {
        if (random.nextBoolean()) {
          code.put(tier, "" + random.nextInt(2));
        }
      }
      Set<PtxTier> kept = distinct(code);
      for (int sm = 70; sm < 150; sm++) {
        ComputeCapability device = new ComputeCapability(sm / 10, sm % 10);
        assertThat(Tiers.best(kept, device).map(code::get))
            .as("%s on %s", code, device)
            .isEqualTo(Tiers.best(code.keySet(), device).map(code::get));
      }
    }
  }
}

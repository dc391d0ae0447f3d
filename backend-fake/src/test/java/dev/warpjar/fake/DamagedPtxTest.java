package dev.warpjar.fake;

import static org.assertj.core.api.Assertions.assertThat;

import dev.warpjar.Device;
import dev.warpjar.KernelModule;
import dev.warpjar.fake.kernels.Features;
import dev.warpjar.model.DriverException;
import dev.warpjar.ptx.PtxSyntaxException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;

/** PTX with a word replaced runs, is refused, or faults. It never trips the simulator itself. */
class DamagedPtxTest {
  private static final int CASES = 150;
  private static final Pattern WORD = Pattern.compile("[\\w%$]+");
  private static final Pattern ENTRY = Pattern.compile("\\.entry (\\w+)");
  private static final List<String> ODD_WORDS =
      List.of("0", "-1", "4294967296", "_", "{}", "{1,2}", "[0]", "()", "%tid", "v8.b64", "b128");

  @Test
  void neverTripsTheSimulator() {
    String ptx = Features.AREA.ptx().iterator().next().ptx().text();
    List<MatchResult> words = WORD.matcher(ptx).results().toList();
    Random random = new Random(1);
    List<String> outcomes = new ArrayList<>();
    for (int i = 0; i < CASES; i++) {
      int at = random.nextInt(words.size());
      String other =
          random.nextInt(3) == 0
              ? ODD_WORDS.get(random.nextInt(ODD_WORDS.size()))
              : words.get(Math.floorMod(at + random.nextInt(-60, 60), words.size())).group();
      String before = ptx.substring(0, words.get(at).start());
      String kernel =
          ENTRY
              .matcher(before)
              .results()
              .map(entry -> entry.group(1))
              .reduce("recursion", (_, last) -> last);
      outcomes.add(outcomeOf(before + other + ptx.substring(words.get(at).end()), kernel));
    }

    assertThat(outcomes)
        .contains("ran", "refused")
        .noneMatch(outcome -> outcome.contains(" threw "));
  }

  private static String outcomeOf(String ptx, String kernel) {
    var fake = FakeBackend.builder().threads(1).timeLimit(Duration.ofMillis(50)).build();
    try (Device device = Device.open(fake)) {
      KernelModule module = device.loadPtx(ptx);
      Answers.run(module, kernel);
      return "ran";
    } catch (PtxSyntaxException e) {
      return "refused";
    } catch (DriverException e) {
      return e.detail();
    } catch (IllegalArgumentException e) {
      // The kernel has lost its name or its parameters.
      assertThat(e).hasMessageContaining(kernel);
      return "refused";
    }
  }
}

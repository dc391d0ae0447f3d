package dev.warpjar.backend.fake.check.race;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Objects;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class LaunchHistoryTest {
  private final LaunchHistory launch = new LaunchHistory(_ -> {});

  private static Footprint page(int bytes) {
    return new Footprint(new Ticket("a launch", 1, 1, 1, Clock.ZERO), bytes, _ -> {});
  }

  @Test
  void aForgottenPageIsCheckedAgainOnlyAfterAWhile() {
    Footprint first = page(64);
    AccessHistory before = launch.historyOf(first);
    assertThat(launch.historyOf(first)).isNotNull().isSameAs(before);

    launch.historyOf(page(Integer.MAX_VALUE));

    assertThat(Stream.generate(() -> launch.historyOf(first)).takeWhile(Objects::isNull))
        .hasSize(64);
    assertThat(launch.historyOf(first)).isNotNull().isNotSameAs(before);
  }
}

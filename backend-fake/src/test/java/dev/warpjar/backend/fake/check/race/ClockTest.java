package dev.warpjar.backend.fake.check.race;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class ClockTest {
  private static final int LEVELS = 2;
  private static final int KEYS = 1 << (LEVELS * Clock.LEVEL_BITS);

  @Test
  void joinsAsAnArrayOfTimesWould() {
    Random random = new Random(1);
    Clock clock = Clock.ZERO;
    int[] times = new int[KEYS];
    for (int step = 0; step < 200; step++) {
      int prefix = random.nextInt(32);
      int digits = random.nextBoolean() ? -1 : random.nextInt();
      int time = random.nextInt(1000);
      clock =
          clock.join((digits == -1 ? Clock.all(time) : Clock.some(digits, time)).under(prefix, 1));
      for (int digit = 0; digit < 32; digit++) {
        int key = prefix * 32 + digit;
        times[key] = Math.max(times[key], (digits >>> digit & 1) * time);
      }
    }
    Clock joined = clock;

    assertThat(IntStream.range(0, KEYS).map(key -> joined.timeOf(key, LEVELS)).toArray())
        .isEqualTo(times);
  }

  @Test
  void aJoinThatAddsNothingSharesTheLargerClock() {
    Clock small = Clock.all(3).under(40, LEVELS);
    Clock large = small.join(Clock.all(5).under(900, LEVELS));

    assertThat(small.join(large)).isSameAs(large);
    assertThat(large.join(Clock.all(2).under(900, LEVELS))).isSameAs(large);
  }
}

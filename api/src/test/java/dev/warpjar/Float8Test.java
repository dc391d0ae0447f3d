package dev.warpjar;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class Float8Test {
  @Test
  void e5m2IsTheHighByteOfAHalf() {
    for (int bits = 0; bits < 256; bits++) {
      assertThat(Float8.E5M2.widen((byte) bits))
          .isEqualByComparingTo(Float.float16ToFloat((short) (bits << 8)));
    }
  }

  @ParameterizedTest
  @CsvSource({"E4M3, 126, 448", "E5M2, 123, 57344"})
  void narrowingRoundsToEvenAndSaturates(Float8 format, byte largest, float value) {
    assertThat(format.widen(largest)).isEqualTo(value);
    assertThat(format.narrow(Float.POSITIVE_INFINITY)).isEqualTo(largest);
    assertThat(format.widen(format.narrow(Float.NaN))).isNaN();
    for (int bits = 0; bits < largest; bits++) {
      float middle = (format.widen((byte) bits) + format.widen((byte) (bits + 1))) / 2;
      assertThat(format.narrow(Math.nextDown(middle))).isEqualTo((byte) bits);
      assertThat(format.narrow(middle)).isEqualTo((byte) (bits + bits % 2));
      assertThat(format.narrow(-Math.nextUp(middle))).isEqualTo((byte) (bits + 1 + 0x80));
    }
  }
}

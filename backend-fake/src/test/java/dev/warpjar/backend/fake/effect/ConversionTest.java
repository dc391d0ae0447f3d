package dev.warpjar.backend.fake.effect;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The expected texts are those of C's {@code printf}. */
class ConversionTest {
  @ParameterizedTest
  @CsvSource({
    "'', 0, 1, f, 0.15, 0.1",
    "'', 0, 0, f, 2.5, 2",
    "'#', 0, 0, f, 2, 2.",
    "+0, 8, 2, f, 3.14159, +0003.14",
    "0, 5, -1, f, -Infinity, ' -inf'",
    "'', 0, -1, f, -0.0, -0.000000",
    "'', 0, 2, E, 99999, 1.00E+05",
    "'', 0, -1, g, 100, 100",
    "'', 0, -1, g, 100000, 100000",
    "'', 0, -1, g, 1e6, 1e+06",
    "'', 0, -1, g, 1.5e10, 1.5e+10",
    "'', 0, -1, g, 1.23456e100, 1.23456e+100",
    "'', 0, -1, g, 0.000105, 0.000105",
    "'', 0, -1, g, 0, 0",
    "'#', 0, 3, g, 1, 1.00",
    "'', 0, -1, a, 1, 0x1p+0",
    "'', 0, 2, a, 0.375, 0x1.80p-2"
  })
  void formatsReals(
      String flags, int width, int precision, char letter, double value, String text) {
    assertThat(new Conversion(flags, width, precision, letter).ofReal(value)).isEqualTo(text);
  }

  @ParameterizedTest
  @CsvSource({
    "'', 0, -1, u, -1, 4, 4294967295",
    "'', 0, -1, d, -9223372036854775808, 8, -9223372036854775808",
    "'', 0, -1, d, 255, 1, -1",
    "0, 6, 3, d, -5, 4, '  -005'",
    "'#0', 6, -1, X, 255, 4, 0X00FF",
    "'#', 0, -1, o, 8, 4, 010",
    "'', 0, 0, d, 0, 4, ''"
  })
  void formatsIntegers(
      String flags, int width, int precision, char letter, long bits, int bytes, String text) {
    assertThat(new Conversion(flags, width, precision, letter).ofInteger(bits, bytes))
        .isEqualTo(text);
  }
}

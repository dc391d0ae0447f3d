package dev.warpjar.cli.run;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ScalarTypeTest {
  @ParameterizedTest
  @CsvSource({
    "I8, -128, Byte -128",
    "U8, 255, Byte -1",
    "I16, -0x10, Short -16",
    "U16, 65535, Short -1",
    "I32, +010, Integer 10",
    "U32, 0xFFFFFFFF, Integer -1",
    "I64, -9223372036854775808, Long -9223372036854775808",
    "U64, 18446744073709551615, Long -1",
    "F16, 1, Short 15360",
    "F16, 65519.999, Short 31743",
    "F16, 1.00048828125, Short 15360",
    "F16, 1.00048828126, Short 15361",
    "F16, -inf, Short -1024",
    "F32, -0, Float -0.0",
    "F32, 0x1p-149, Float 1.4E-45",
    "F32, nan, Float NaN",
    "F64, 0.1, Double 0.1",
  })
  void givesTheExactBits(ScalarType type, String text, String expected) {
    Number value = type.parse(text);
    assertThat(value.getClass().getSimpleName() + " " + value).isEqualTo(expected);
  }

  @ParameterizedTest
  @CsvSource({
    "I8, 128, -128 to 127",
    "U8, -1, 0 to 255",
    "U64, 18446744073709551616, out of range",
    "I32, 1.5, not an integer",
    "I32, '', not an integer",
    "F32, '1,5', a point for decimals",
    "F32, 1e39, too large",
    "F16, 65520, too large",
    "F16, 1e300, too large",
  })
  void refusesWhatItCannotHold(ScalarType type, String text, String message) {
    assertThatIllegalArgumentException()
        .isThrownBy(() -> type.parse(text))
        .withMessageContaining(message);
  }
}

package dev.warpjar.ptx.syntax;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ConstantsTest {
  private static Operand parse(String text) {
    return new OperandParser(new Lexer(text)).operand();
  }

  @ParameterizedTest
  @CsvSource({
    "1+2*3, 7",
    "0x1EU + 010 + 0b11, 41",
    "-8 >> 1, -4",
    "(.u64)-8 >> 60, 15",
    "-1 < 0U, 0",
    "!0 ? WARP_SZ : 1, 32",
    "7 % 4 | 8, 11",
    "18446744073709551615, -1"
  })
  void foldsIntegers(String text, long value) {
    assertThat(((Operand.Int) parse(text)).value()).isEqualTo(value);
  }

  @Test
  void keepsTheBitsOfFloats() {
    assertThat(parse("0f7FA00001")).isEqualTo(new Operand.Single(0x7FA00001));
    assertThat(parse("-0d3FF0000000000000")).isEqualTo(parse("-1."));
    assertThat(parse(".5 * 3e-1")).isEqualTo(new Operand.Real(Double.doubleToLongBits(0.15)));
  }

  @Test
  void foldsOffsets() {
    assertThat(parse("a + 8 + -12")).isEqualTo(new Operand.Offset(new Operand.Name("a", ""), -4));
  }
}

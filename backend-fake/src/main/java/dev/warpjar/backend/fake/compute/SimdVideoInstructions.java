package dev.warpjar.backend.fake.compute;

import static dev.warpjar.backend.fake.compute.Type.B32;
import static dev.warpjar.backend.fake.compute.VideoInstructions.takeWord;

import dev.warpjar.backend.fake.decode.Decoding;
import dev.warpjar.backend.fake.decode.Operation;
import java.util.function.LongBinaryOperator;
import java.util.stream.IntStream;

/** The video instructions on two halves or four bytes at once. */
final class SimdVideoInstructions {
  private SimdVideoInstructions() {}

  static Operation decode(Decoding in) {
    Operands.requireCount(in, 4);
    String name = in.opcode().substring(0, in.opcode().length() - 1);
    int count = in.opcode().endsWith("4") ? 4 : 2;
    int bits = 32 / count;
    Type result = (name.equals("vset") ? Type.U32 : takeWord(in)).withBits(bits);
    Type left = takeWord(in).withBits(bits);
    Type right = takeWord(in).withBits(bits);
    int[] written = positions(in, 0, count);
    int[] fromLeft = positions(in, 1, count);
    int[] fromRight = positions(in, 2, count);
    LongBinaryOperator primary = VideoInstructions.primary(in, name);
    boolean saturates = in.take("sat");
    boolean accumulates = in.take("add");
    LaneFunction function =
        (a, b, c) -> {
          long both = LogicInstructions.join(b, a);
          long d = c;
          for (int i : written) {
            long x = left.extend(both >> (fromLeft[i] * bits));
            long y = right.extend(both >> (fromRight[i] * bits));
            long value = primary.applyAsLong(x, y);
            value = saturates ? result.saturate(value) : value;
            long field = result.mask() << (i * bits);
            d = accumulates ? d + value : (d & ~field) | ((value << (i * bits)) & field);
          }
          return d;
        };
    return Operands.map(in, function, B32, B32, B32);
  }

  /**
   * Returns the digits of an operand's selector, last first. By default each names its own parts.
   */
  private static int[] positions(Decoding in, int operand, int count) {
    String selector = VideoInstructions.selector(in, operand);
    if (selector.isEmpty()) {
      int first = operand == 2 ? count : 0;
      return IntStream.range(first, first + count).toArray();
    }
    String destination = count == 4 ? "b(?=.)3?2?1?0?" : "h(?=.)1?0?";
    String source = count == 4 ? "b[0-7]{4}" : "h[0-3]{2}";
    if (!selector.matches(operand == 0 ? destination : source)) {
      throw VideoInstructions.badSelector(selector);
    }
    return new StringBuilder(selector.substring(1)).reverse().chars().map(c -> c - '0').toArray();
  }
}

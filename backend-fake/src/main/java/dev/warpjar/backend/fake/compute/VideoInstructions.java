package dev.warpjar.backend.fake.compute;

import static dev.warpjar.backend.fake.compute.Operands.map;
import static dev.warpjar.backend.fake.compute.Type.B32;
import static dev.warpjar.backend.fake.compute.Type.S32;
import static dev.warpjar.backend.fake.compute.Type.U32;

import dev.warpjar.backend.fake.decode.Decoding;
import dev.warpjar.backend.fake.decode.Operation;
import dev.warpjar.backend.fake.decode.UnsupportedInstruction;
import dev.warpjar.ptx.syntax.Operand;
import java.util.function.LongBinaryOperator;
import java.util.function.LongUnaryOperator;

/**
 * The scalar video instructions: arithmetic on one byte, half or word of each register.
 *
 * <p>Current GPUs lack most of them, and the code that the assembler puts in their place departs
 * from the ISA's pseudocode. This class follows the GPU; each comment below marks a departure.
 */
final class VideoInstructions {
  /** The byte, half or word that a selector names. */
  private record Part(Type type, int shift) {
    static Part of(Decoding in, int operand, Type word) {
      String selector = selector(in, operand);
      return switch (selector) {
        case "" -> new Part(word, 0);
        case "b0", "b1", "b2", "b3" -> new Part(word.withBits(8), 8 * (selector.charAt(1) - '0'));
        case "h0", "h1" -> new Part(word.withBits(16), 16 * (selector.charAt(1) - '0'));
        default -> throw badSelector(selector);
      };
    }

    long read(long register) {
      return type.extend(register >> shift);
    }

    long merge(long value, long register) {
      long field = type.mask() << shift;
      // The upper half takes the value's upper half, not its lower one.
      long moved = type.bits() == 16 ? value : value << shift;
      return (moved & field) | (register & ~field);
    }
  }

  private VideoInstructions() {}

  static Operation decode(Decoding in) {
    Operands.requireCount(in, in.operandCount() > 3 ? 4 : 3);
    String name = in.opcode();
    // A comparison has no result type, and uses its first source's.
    Type word = name.equals("vset") ? Type.peek(in) : takeWord(in);
    Part d = Part.of(in, 0, word);
    Part left = Part.of(in, 1, takeWord(in));
    Part right = Part.of(in, 2, takeWord(in));
    if (name.equals("vmad")) {
      return multiplyAdd(in, left, right);
    }
    LongBinaryOperator primary = primary(in, name);
    LongUnaryOperator limit = in.take("sat") ? saturation(name, d.type(), word) : value -> value;
    LongBinaryOperator secondary = secondary(in, d, word);
    LaneFunction function =
        (a, b, c) -> {
          long value = primary.applyAsLong(left.read(a), right.read(b));
          return secondary.applyAsLong(limit.applyAsLong(value), c);
        };
    return in.operandCount() == 3 ? map(in, function, B32, B32) : map(in, function, B32, B32, B32);
  }

  private static LongUnaryOperator saturation(String name, Type part, Type word) {
    if (name.startsWith("vsh")) {
      // A shift keeps 34 bits, and saturates to a word, signed from then on, even to write a part.
      return value -> S32.extend(word.saturate(value << 30 >> 30));
    }
    if (part != word) {
      // A negative value also becomes the part's largest.
      return value -> value < 0 ? part.max() : Math.min(value, part.max());
    }
    // An unsigned word has no upper limit.
    return word.isSigned() ? word::saturate : value -> Math.max(value, 0);
  }

  private static LongBinaryOperator secondary(Decoding in, Part d, Type word) {
    String name = in.takeAny("add", "min", "max");
    if (name.isEmpty() || name.equals("add")) {
      return name.isEmpty() ? d::merge : Long::sum;
    }
    // The comparison has 64 bits, and a sum or difference enters it as a signed word.
    Type wide = word.withBits(64);
    Type entering = in.opcode().equals("vadd") || in.opcode().equals("vsub") ? S32 : wide;
    LaneFunction pick =
        name.equals("min") ? IntegerInstructions.min(wide) : IntegerInstructions.max(wide);
    return (value, c) -> pick.apply(entering.extend(value), word.extend(c), 0);
  }

  /** Returns the operation on two extended values, which the SIMD forms share. */
  static LongBinaryOperator primary(Decoding in, String name) {
    return switch (name) {
      case "vadd" -> Long::sum;
      case "vsub" -> (a, b) -> a - b;
      case "vabsdiff" -> (a, b) -> Math.abs(a - b);
      case "vmin" -> Math::min;
      case "vmax" -> Math::max;
      case "vavrg" -> (a, b) -> (a + b + (a + b >= 0 ? 1 : 0)) >> 1;
      case "vset" -> Relation.take(in, S32)::test;
      case "vshl" -> {
        boolean clamp = LogicInstructions.takeClamp(in);
        yield (a, n) -> a << LogicInstructions.count(n, clamp);
      }
      case "vshr" -> {
        boolean clamp = LogicInstructions.takeClamp(in);
        yield (a, n) -> a >> LogicInstructions.count(n, clamp);
      }
      default -> throw ValueInstructions.unknown(in);
    };
  }

  private static Operation multiplyAdd(Decoding in, Part left, Part right) {
    Operands.requireCount(in, 4);
    boolean negatesProduct = isNegated(in, 1) != isNegated(in, 2);
    boolean negatesAddend = isNegated(in, 3);
    boolean signed =
        left.type().isSigned() || right.type().isSigned() || negatesProduct || negatesAddend;
    Type result = signed ? S32 : U32;
    int one = in.take("po") ? 1 : 0;
    int scale = in.take("shr7") ? 7 : in.take("shr15") ? 15 : 0;
    boolean saturates = in.take("sat");
    LaneFunction function =
        (a, b, c) -> {
          // Whole words count as signed, whatever their types.
          long product = S32.extend(left.read(a)) * S32.extend(right.read(b));
          long addend = S32.extend(c);
          long sum = (negatesProduct ? -product : product) + (negatesAddend ? -addend : addend);
          long scaled = signed ? (sum + one) >> scale : (sum + one) >>> scale;
          return saturates ? result.saturate(scaled) : scaled;
        };
    return map(in, function, B32, B32, B32);
  }

  static Type takeWord(Decoding in) {
    return Type.take(in, U32, S32);
  }

  static String selector(Decoding in, int operand) {
    return switch (in.operand(operand)) {
      case Operand.Name name -> name.selector();
      case Operand.Negated negated -> negated.register().selector();
      default -> "";
    };
  }

  static UnsupportedInstruction badSelector(String selector) {
    return new UnsupportedInstruction("it does not take the selector ." + selector);
  }

  private static boolean isNegated(Decoding in, int operand) {
    return in.operand(operand) instanceof Operand.Negated;
  }
}

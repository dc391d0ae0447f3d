package dev.warpjar.backend.fake.compute;

import static dev.warpjar.backend.fake.compute.Operands.map;
import static dev.warpjar.backend.fake.compute.Type.B32;
import static dev.warpjar.backend.fake.compute.Type.S32;
import static dev.warpjar.backend.fake.compute.Type.U32;

import dev.warpjar.backend.fake.decode.Decoding;
import dev.warpjar.backend.fake.decode.Operation;

/** Integer arithmetic. Bits above a result's type mean nothing, so most forms ignore the width. */
final class IntegerInstructions {
  private IntegerInstructions() {}

  static Operation decode(Decoding in) {
    return switch (in.opcode()) {
      case "add", "sub" -> addOrSubtract(in);
      case "mul", "mad" -> multiply(in);
      case "mul24", "mad24" -> multiply24(in);
      case "min", "max" -> minOrMax(in);
      case "dp4a", "dp2a" -> dotProduct(in);
      default -> scalar(in, Type.take(in, Type::isInteger));
    };
  }

  private static Operation scalar(Decoding in, Type t) {
    return switch (in.opcode()) {
      case "div" -> map(in, (a, b, _) -> div(t, t.extend(a), t.extend(b)), t, t);
      case "rem" -> map(in, (a, b, _) -> rem(t, t.extend(a), t.extend(b)), t, t);
      case "abs" -> map(in, (a, _, _) -> Math.abs(t.extend(a)), t);
      case "neg" -> map(in, (a, _, _) -> -a, t);
      case "sad" -> map(in, (a, b, c) -> c + (t.rank(a) < t.rank(b) ? b - a : a - b), t, t, t);
      default -> throw ValueInstructions.unknown(in);
    };
  }

  private static Operation addOrSubtract(Decoding in) {
    Type t = Type.take(in, IntegerInstructions::isIntegerOrPair);
    boolean add = in.opcode().equals("add");
    if (t == S32 && in.take("sat")) {
      long sign = add ? 1 : -1;
      return map(in, (a, b, _) -> S32.saturate((int) a + sign * (int) b), t, t);
    }
    return map(in, t.each(add ? (a, b, _) -> a + b : (a, b, _) -> a - b), t, t);
  }

  private static Operation multiply(Decoding in) {
    String half = in.takeOne("lo", "hi", "wide");
    boolean wide = half.equals("wide");
    Type t = Type.take(in, type -> type.isInteger() && !(wide && type.bits() == 64));
    if (in.opcode().equals("mul")) {
      LaneFunction product =
          switch (half) {
            case "lo" -> (a, b, _) -> a * b;
            case "hi" -> (a, b, _) -> mulHi(t, a, b);
            default ->
                t == S32
                    ? (a, b, _) -> (long) (int) a * (int) b
                    : (a, b, _) -> t.extend(a) * t.extend(b);
          };
      return map(in, product, t, t);
    }
    LaneFunction sum =
        switch (half) {
          case "lo" -> (a, b, c) -> a * b + c;
          case "hi" ->
              t == S32 && in.take("sat")
                  ? (a, b, c) -> S32.saturate(mulHi(t, a, b) + (int) c)
                  : (a, b, c) -> mulHi(t, a, b) + c;
          default -> (a, b, c) -> t.extend(a) * t.extend(b) + c;
        };
    return map(in, sum, t, t, wide ? Type.B64 : t);
  }

  private static Operation multiply24(Decoding in) {
    int shift = in.takeOne("lo", "hi").equals("hi") ? 16 : 0;
    Type t = Type.take(in, U32, S32);
    if (in.opcode().equals("mul24")) {
      return map(in, (a, b, _) -> mul24(t, a, b) >> shift, t, t);
    }
    if (t == S32 && shift > 0 && in.take("sat")) {
      return map(in, (a, b, c) -> S32.saturate((mul24(t, a, b) >> shift) + (int) c), t, t, t);
    }
    return map(in, (a, b, c) -> (mul24(t, a, b) >> shift) + c, t, t, t);
  }

  private static Operation minOrMax(Decoding in) {
    Type t = Type.take(in, IntegerInstructions::isIntegerOrPair);
    LaneFunction pick = in.opcode().equals("min") ? min(t) : max(t);
    if (t.isSigned() && in.take("relu")) {
      return map(in, t.each((a, b, c) -> Math.max(t.extend(pick.apply(a, b, c)), 0)), t, t);
    }
    return map(in, t.each(pick), t, t);
  }

  private static Operation dotProduct(Decoding in) {
    int terms = in.opcode().equals("dp4a") ? 4 : 2;
    int firstByte = terms == 2 && in.takeOne("lo", "hi").equals("hi") ? 2 : 0;
    Type left = Type.take(in, U32, S32).withBits(32 / terms);
    Type right = Type.take(in, U32, S32).withBits(8);
    LaneFunction dot =
        (a, b, c) -> {
          long sum = c;
          for (int i = 0; i < terms; i++) {
            sum += left.extend(a >> (i * left.bits())) * right.extend(b >> ((firstByte + i) * 8));
          }
          return sum;
        };
    return map(in, dot, B32, B32, B32);
  }

  static LaneFunction min(Type t) {
    return (a, b, _) -> t.rank(a) < t.rank(b) ? a : b;
  }

  static LaneFunction max(Type t) {
    return (a, b, _) -> t.rank(a) > t.rank(b) ? a : b;
  }

  static long mulHi(Type t, long a, long b) {
    if (t.bits() < 64) {
      return (t.extend(a) * t.extend(b)) >> t.bits();
    }
    return t.isSigned() ? Math.multiplyHigh(a, b) : Math.unsignedMultiplyHigh(a, b);
  }

  private static long mul24(Type t, long a, long b) {
    return (t.extend(a << 8) >> 8) * (t.extend(b << 8) >> 8);
  }

  /** A GPU does not trap on a zero divisor. The ISA leaves the result open. */
  private static long div(Type t, long a, long b) {
    if (b == 0) {
      return -1;
    }
    return t.isSigned() ? a / b : Long.divideUnsigned(a, b);
  }

  private static long rem(Type t, long a, long b) {
    if (b == 0) {
      return -1;
    }
    return t.isSigned() ? a % b : Long.remainderUnsigned(a, b);
  }

  private static boolean isIntegerOrPair(Type type) {
    return type.isInteger() || type == Type.U16X2 || type == Type.S16X2;
  }
}

package dev.warpjar.backend.fake.compute;

import static dev.warpjar.backend.fake.compute.Operands.map;
import static dev.warpjar.backend.fake.compute.Type.B32;
import static dev.warpjar.backend.fake.compute.Type.PRED;
import static dev.warpjar.backend.fake.compute.Type.U32;

import dev.warpjar.backend.fake.decode.Decoding;
import dev.warpjar.backend.fake.decode.Operation;
import dev.warpjar.backend.fake.decode.UnsupportedInstruction;

/** Bitwise logic, on predicates too, and shifts. */
final class LogicInstructions {
  private LogicInstructions() {}

  static Operation decode(Decoding in) {
    return switch (in.opcode()) {
      case "shl", "shr" -> shift(in);
      case "shf" -> funnelShift(in);
      case "lop3" -> lookUp(in);
      default -> logic(in, Type.take(in, type -> type.isUntyped() || type == PRED));
    };
  }

  /** Returns {@code and}, {@code or} or {@code xor}. */
  static LaneFunction connective(String name) {
    return switch (name) {
      case "and" -> (a, b, _) -> a & b;
      case "or" -> (a, b, _) -> a | b;
      default -> (a, b, _) -> a ^ b;
    };
  }

  private static Operation logic(Decoding in, Type t) {
    long all = t.mask();
    return switch (in.opcode()) {
      case "not" -> map(in, (a, _, _) -> a ^ all, t);
      case "cnot" -> map(in, (a, _, _) -> (a & all) == 0 ? 1 : 0, t);
      default -> map(in, connective(in.opcode()), t, t);
    };
  }

  private static Operation shift(Decoding in) {
    if (in.opcode().equals("shl")) {
      Type t = Type.take(in, Type::isUntyped);
      return map(in, (a, n, _) -> U32.extend(n) < 64 ? a << n : 0, t, U32);
    }
    Type t = Type.take(in, type -> type.isUntyped() || type.isInteger());
    return t.isSigned()
        ? map(in, (a, n, _) -> t.extend(a) >> Math.min(U32.extend(n), 63), t, U32)
        : map(in, (a, n, _) -> U32.extend(n) < 64 ? t.extend(a) >>> n : 0, t, U32);
  }

  private static Operation funnelShift(Decoding in) {
    boolean left = in.takeOne("l", "r").equals("l");
    boolean clamp = takeClamp(in);
    Type.take(in, B32);
    LaneFunction shift =
        (low, high, count) -> {
          int n = count(count, clamp);
          return join(high, low) >>> (left ? 32 - n : n);
        };
    return map(in, shift, B32, B32, U32);
  }

  private static Operation lookUp(Decoding in) {
    Type.take(in, B32);
    String connective = in.takeAny("and", "or");
    Operands.requireCount(in, connective.isEmpty() ? 5 : 6);
    int table = Operands.constant(in, 4, 255);
    int[] out = in.destinations(0);
    Operation value =
        LaneLoops.create(
            (a, b, c) -> lop3(table, a, b, c),
            out[0],
            in.source(1, "b32"),
            in.source(2, "b32"),
            in.source(3, "b32"));
    if (connective.isEmpty()) {
      return value;
    }
    if (out.length != 2) {
      throw new UnsupportedInstruction("its destination must be a pair, d|p");
    }
    LaneFunction combine = connective(connective);
    int q = in.source(5, "pred");
    Operation predicate =
        LaneLoops.create(
            (d, other, _) -> combine.apply((int) d == 0 ? 0 : 1, other, 0), out[1], out[0], q, q);
    return (lanes, mask) -> {
      value.execute(lanes, mask);
      predicate.execute(lanes, mask);
    };
  }

  private static long lop3(int table, long a, long b, long c) {
    long result = 0;
    for (int row = 0; row < 8; row++) {
      long matches = ((row & 4) != 0 ? a : ~a) & ((row & 2) != 0 ? b : ~b);
      result |= matches & ((row & 1) != 0 ? c : ~c) & -((table >> row) & 1);
    }
    return result;
  }

  static boolean takeClamp(Decoding in) {
    return in.takeOne("clamp", "wrap").equals("clamp");
  }

  /** Returns a count of bits, clamped to 32 or else wrapped below it. */
  static int count(long operand, boolean clamp) {
    return (int) (clamp ? Math.min(U32.extend(operand), 32) : operand & 31);
  }

  /** Puts two words side by side. */
  static long join(long high, long low) {
    return (high << 32) | U32.extend(low);
  }
}

package dev.warpjar.backend.fake.compute;

import static dev.warpjar.backend.fake.compute.LogicInstructions.count;
import static dev.warpjar.backend.fake.compute.LogicInstructions.join;
import static dev.warpjar.backend.fake.compute.Operands.map;
import static dev.warpjar.backend.fake.compute.Type.B32;
import static dev.warpjar.backend.fake.compute.Type.B64;
import static dev.warpjar.backend.fake.compute.Type.S32;
import static dev.warpjar.backend.fake.compute.Type.S64;
import static dev.warpjar.backend.fake.compute.Type.U32;
import static dev.warpjar.backend.fake.compute.Type.U64;

import dev.warpjar.backend.fake.decode.Decoding;
import dev.warpjar.backend.fake.decode.Operation;

/** Counting, finding and moving the bits and bytes within a register. */
final class BitInstructions {
  private BitInstructions() {}

  static Operation decode(Decoding in) {
    Type t =
        switch (in.opcode()) {
          case "popc", "clz", "brev", "bfi" -> Type.take(in, B32, B64);
          case "bfind", "bfe" -> Type.take(in, U32, S32, U64, S64);
          case "szext" -> Type.take(in, U32, S32);
          default -> Type.take(in, B32);
        };
    int unused = 64 - t.bits();
    return switch (in.opcode()) {
      case "popc" -> map(in, (a, _, _) -> Long.bitCount(t.extend(a)), t);
      case "clz" -> map(in, (a, _, _) -> Long.numberOfLeadingZeros(t.extend(a)) - unused, t);
      case "brev" -> map(in, (a, _, _) -> Long.reverse(a) >>> unused, t);
      case "bfind" -> {
        boolean asShift = in.take("shiftamt");
        yield map(in, (a, _, _) -> bfind(t, t.extend(a), asShift), t);
      }
      case "fns" -> map(in, (a, base, n) -> fns((int) a, (int) base, (int) n), t, U32, S32);
      case "bfe" -> map(in, (a, at, n) -> bfe(t, a, field(t, at), field(t, n)), t, U32, U32);
      case "bfi" -> insert(in, t);
      case "bmsk" -> {
        boolean clamp = LogicInstructions.takeClamp(in);
        yield map(in, (at, n, _) -> ones(count(n, clamp)) << count(at, clamp), U32, U32);
      }
      case "szext" -> {
        boolean clamp = LogicInstructions.takeClamp(in);
        yield map(in, (a, n, _) -> bfe(t, a, 0, count(n, clamp)), t, U32);
      }
      case "prmt" -> permute(in);
      default -> throw ValueInstructions.unknown(in);
    };
  }

  private static long bfind(Type t, long a, boolean asShift) {
    int position = 63 - Long.numberOfLeadingZeros(t.isSigned() && a < 0 ? ~a : a);
    return asShift && position >= 0 ? t.bits() - 1 - position : position;
  }

  private static int fns(int bits, int base, int offset) {
    long wanted = Math.max(Math.abs((long) offset), 1);
    for (int at = base; at >= 0 && at < 32; at += Integer.signum(offset)) {
      wanted -= (bits >>> at) & 1;
      if (wanted == 0) {
        return at;
      }
      if (offset == 0) {
        break;
      }
    }
    return -1;
  }

  private static long bfe(Type t, long a, int position, int length) {
    if (length == 0) {
      return 0;
    }
    int above = 64 - Math.min(length, 64);
    if (t.isSigned()) {
      return t.extend(a) >> Math.min(position, 63) << above >> above;
    }
    return position < 64 ? (t.extend(a) >>> position) & ones(length) : 0;
  }

  private static Operation insert(Decoding in, Type t) {
    int[] sources = Operands.sources(in, t, t, U32, U32);
    int destination = in.destination(0);
    return (lanes, mask) -> {
      long[] inserted = lanes.register(sources[0]);
      long[] base = lanes.register(sources[1]);
      long[] position = lanes.register(sources[2]);
      long[] length = lanes.register(sources[3]);
      long[] d = lanes.register(destination);
      for (int rest = mask; rest != 0; rest &= rest - 1) {
        int lane = Integer.numberOfTrailingZeros(rest);
        int at = field(t, position[lane]);
        long hole = at < 64 ? ones(field(t, length[lane])) << at : 0;
        d[lane] = (base[lane] & ~hole) | ((inserted[lane] << at) & hole);
      }
    };
  }

  private static Operation permute(Decoding in) {
    // Each mode is four selectors of the generic form, of which c picks one.
    long selectors =
        switch (in.takeAny("f4e", "b4e", "rc8", "ecl", "ecr", "rc16")) {
          case "f4e" -> 0x6543_5432_4321_3210L;
          case "b4e" -> 0x0123_7012_6701_5670L;
          case "rc8" -> 0x3333_2222_1111_0000L;
          case "ecl" -> 0x3333_3222_3211_3210L;
          case "ecr" -> 0x3210_2210_1110_0000L;
          case "rc16" -> 0x3232_1010_3232_1010L;
          default -> 0;
        };
    LaneFunction permute =
        selectors == 0
            ? (a, b, c) -> prmt(join(b, a), c)
            : (a, b, c) -> prmt(join(b, a), selectors >> (16 * (c & 3)));
    return map(in, permute, B32, B32, B32);
  }

  private static long prmt(long bytes, long selector) {
    long result = 0;
    for (int i = 0; i < 4; i++) {
      long nibble = selector >> (4 * i);
      int picked = (byte) (bytes >> (8 * (nibble & 7)));
      result |= (((nibble & 8) == 0 ? picked : picked >> 7) & 0xffL) << (8 * i);
    }
    return result;
  }

  /** Returns a position or length. Above 255 it wraps, but only in the 32-bit forms. */
  private static int field(Type t, long operand) {
    return (int) (t.bits() == 32 ? operand & 0xff : Math.min(U32.extend(operand), 0xff));
  }

  private static long ones(int count) {
    return count < 64 ? (1L << count) - 1 : -1;
  }
}

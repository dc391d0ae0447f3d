package dev.warpjar.backend.fake.compute;

import dev.warpjar.backend.fake.decode.Decoding;
import dev.warpjar.backend.fake.decode.Lanes;
import dev.warpjar.backend.fake.decode.Operation;

/**
 * Extended-precision arithmetic. Every form is {@code x + y + carry}. As in the hardware, a
 * subtraction adds the complement, so the flag is set when it does not borrow.
 */
final class CarryInstructions {
  private CarryInstructions() {}

  static Operation decode(Decoding in) {
    Type t = Type.take(in, type -> type.isInteger() && type.bits() >= 32);
    LaneFunction x;
    LaneFunction y;
    int[] sources;
    boolean subtracts = in.opcode().startsWith("sub");
    if (in.opcode().startsWith("mad")) {
      boolean low = in.takeOne("lo", "hi").equals("lo");
      x = low ? (a, b, _) -> a * b : (a, b, _) -> IntegerInstructions.mulHi(t, a, b);
      y = (_, _, c) -> c;
      sources = Operands.sources(in, t, t, t);
    } else {
      x = (a, _, _) -> a;
      y = subtracts ? (_, b, _) -> ~b : (_, b, _) -> b;
      sources = Operands.sources(in, t, t);
    }
    boolean readsFlag = in.opcode().endsWith("c");
    boolean writesFlag = in.take("cc");
    int destination = in.destination(0);
    int flagSlot = in.carry();
    return (Lanes lanes, int mask) -> {
      long[] a = lanes.register(sources[0]);
      long[] b = lanes.register(sources[1]);
      long[] c = lanes.register(sources[sources.length - 1]);
      long[] d = lanes.register(destination);
      long[] flag = lanes.register(flagSlot);
      for (int rest = mask; rest != 0; rest &= rest - 1) {
        int lane = Integer.numberOfTrailingZeros(rest);
        long left = x.apply(a[lane], b[lane], c[lane]);
        long right = y.apply(a[lane], b[lane], c[lane]);
        long sum = left + right + (readsFlag ? flag[lane] : subtracts ? 1 : 0);
        d[lane] = sum;
        if (writesFlag) {
          flag[lane] = (((left & right) | ((left | right) & ~sum)) >>> (t.bits() - 1)) & 1;
        }
      }
    };
  }
}

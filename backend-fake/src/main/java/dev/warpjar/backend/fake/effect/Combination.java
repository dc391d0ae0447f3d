package dev.warpjar.backend.fake.effect;

import dev.warpjar.backend.fake.code.Access.Mode;
import dev.warpjar.backend.fake.compute.AtomicArithmetic;
import dev.warpjar.backend.fake.machine.Warp;
import dev.warpjar.backend.fake.memory.Page;
import dev.warpjar.backend.fake.memory.Space;
import java.util.function.LongBinaryOperator;

/**
 * How an asynchronous copy meets its destination's bytes.
 *
 * @param unit the size of the elements that it reduces, or 0 if it overwrites
 */
record Combination(int unit, LongBinaryOperator function) {
  static final Combination OVERWRITING = new Combination(0, (_, value) -> value);
  static final String[] OPERATIONS = {"add", "min", "max", "inc", "dec", "and", "or", "xor"};

  static Combination of(String operation, String type, boolean isGlobal) {
    return new Combination(
        Integer.parseInt(type.replaceAll("\\D", "")) / Byte.SIZE,
        AtomicArithmetic.of(operation, type, isGlobal));
  }

  Mode mode() {
    return unit == 0 ? Mode.WRITE : Mode.UPDATE;
  }

  void apply(Page page, int offset, byte[] data, int index, int length) {
    if (unit == 0) {
      System.arraycopy(data, index, page.bytes, offset, length);
      return;
    }
    for (int at = 0; at < length; at += unit) {
      long value = 0;
      for (int i = unit - 1; i >= 0; i--) {
        value = value << Byte.SIZE | Byte.toUnsignedLong(data[index + at + i]);
      }
      page.put(offset + at, unit, function.applyAsLong(page.get(offset + at, unit), value));
    }
  }

  /** Brings a range of an array to global memory. */
  void send(Warp warp, int lane, long address, byte[] data, int index, int length) {
    warp.async.access(
        lane,
        mode(),
        Space.GLOBAL,
        address,
        length,
        unit,
        (page, offset, piece, before) -> apply(page, offset, data, index + before, piece));
  }
}

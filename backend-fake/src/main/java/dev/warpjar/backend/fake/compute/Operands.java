package dev.warpjar.backend.fake.compute;

import dev.warpjar.backend.fake.decode.Computation;
import dev.warpjar.backend.fake.decode.Decoding;
import dev.warpjar.backend.fake.decode.Operation;
import dev.warpjar.backend.fake.decode.UnsupportedInstruction;
import dev.warpjar.ptx.syntax.Operand;

/** Binds an instruction's operands: a destination first, then its sources. */
final class Operands {
  private Operands() {}

  /** Returns the operation {@code d = function(sources)}, for one to three sources. */
  static Operation map(Decoding instruction, LaneFunction function, Type... sourceTypes) {
    return map(instruction, function, sources(instruction, sourceTypes));
  }

  static Computation map(Decoding instruction, LaneFunction function, int[] slots) {
    int last = slots.length - 1;
    return LaneLoops.create(
        function, instruction.destination(0), slots[0], slots[Math.min(1, last)], slots[last]);
  }

  /** Returns the slots of all the operands after the first. */
  static int[] sources(Decoding instruction, Type... types) {
    requireCount(instruction, types.length + 1);
    int[] slots = new int[types.length];
    for (int i = 0; i < slots.length; i++) {
      slots[i] = instruction.source(i + 1, types[i].toString());
    }
    return slots;
  }

  static void requireCount(Decoding instruction, int count) {
    if (instruction.operandCount() != count) {
      throw new UnsupportedInstruction(
          "it takes " + count + " operands, not " + instruction.operandCount());
    }
  }

  /** Returns an operand that must be a constant from 0 to {@code max}. */
  static int constant(Decoding instruction, int index, int max) {
    if (instruction.operand(index) instanceof Operand.Int(long value, _)
        && value >= 0
        && value <= max) {
      return (int) value;
    }
    throw new UnsupportedInstruction(
        "operand " + (index + 1) + " must be a constant from 0 to " + max);
  }
}

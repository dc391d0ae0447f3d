package dev.warpjar.backend.fake.effect;

import dev.warpjar.backend.fake.decode.Decoding;
import dev.warpjar.backend.fake.decode.UnsupportedInstruction;
import dev.warpjar.ptx.syntax.Variable;

/** The type and the vector length of what an instruction moves. A b128 is two b64. */
record Elements(String type, int bytes, int count) {
  private static final int WIDEST_ACCESS = 32;

  static Elements take(Decoding instruction) {
    String vector = instruction.takeAny("v2", "v4", "v8");
    int count = vector.isEmpty() ? 1 : vector.charAt(1) - '0';
    String type = typeOf(instruction);
    instruction.take(type);
    if (Variable.bytesOf(type) * count > WIDEST_ACCESS) {
      throw new UnsupportedInstruction("its vector has more than 32 bytes");
    }
    return type.equals("b128")
        ? new Elements("b64", Long.BYTES, 2 * count)
        : new Elements(type, Variable.bytesOf(type), count);
  }

  private static String typeOf(Decoding instruction) {
    for (String modifier : instruction.modifiers()) {
      if (Variable.bytesOf(modifier) > 0) {
        return modifier;
      }
    }
    throw new UnsupportedInstruction("it has no type");
  }

  int totalBytes() {
    return bytes * count;
  }

  /** Returns an operand's slots, if there is one for each element. */
  int[] matching(int[] slots) {
    if (slots.length != count) {
      throw new UnsupportedInstruction("it moves " + count + " values, but names " + slots.length);
    }
    return slots;
  }
}

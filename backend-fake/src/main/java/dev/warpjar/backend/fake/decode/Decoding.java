package dev.warpjar.backend.fake.decode;

import dev.warpjar.ptx.ComputeCapability;
import dev.warpjar.ptx.syntax.Operand;
import java.util.List;

/**
 * One instruction on its way to an {@link Operation}. A decoder takes the modifiers that it
 * understands; if any is left when it returns, the instruction is refused. Modifiers and types are
 * spelled without dots. A malformed operand throws {@link UnsupportedInstruction}.
 */
public interface Decoding {
  /** Returns the first word, such as {@code cvt}. */
  String opcode();

  /** Returns the modifiers not yet taken, in the order of the text. Taking one changes the list. */
  List<String> modifiers();

  /** Takes a modifier's first occurrence, and tells whether there was one. */
  boolean take(String modifier);

  /** Takes the first modifier, in the order of the text, that is among the choices; else "". */
  String takeAny(String... choices);

  /** As {@link #takeAny}, but refuses the instruction if it has none of them. */
  default String takeOne(String... choices) {
    String taken = takeAny(choices);
    if (taken.isEmpty()) {
      throw new UnsupportedInstruction("it needs one of ." + String.join(", .", choices));
    }
    return taken;
  }

  /** Returns the generation of the simulated device. */
  ComputeCapability device();

  /** Counts the operands. */
  int operandCount();

  /** Returns an operand as written, for its selector, its minus sign or its literal value. */
  Operand operand(int index);

  /**
   * Returns the slot to read for a register, a special register, {@code !p} (already negated) or an
   * immediate, which is encoded as the given type. A video selector or minus sign is ignored.
   */
  int source(Operand operand, String type);

  /** As {@link #source(Operand, String)}, by position. */
  default int source(int index, String type) {
    return source(operand(index), type);
  }

  /** Returns a slot for each element of a vector, or the one slot of any other source. */
  int[] sources(int index, String type);

  /** Returns the slot to write for a register or for {@code _}. A video selector is ignored. */
  int destination(int index);

  /** Returns a slot for each element of a vector or of {@code a|b}, or the one slot of another. */
  int[] destinations(int index);

  /** Returns the slot of the carry flag, which holds 0 or 1. */
  int carry();

  /** Makes the operation wait for every live lane of the warp, as {@code .sync.aligned} asks. */
  void converge();

  /** Returns an address operand, and takes the state space's modifier if there is one. */
  MemoryOperand memory(int index);
}

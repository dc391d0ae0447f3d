package dev.warpjar.backend.fake.compute;

import dev.warpjar.backend.fake.decode.Decoding;
import dev.warpjar.backend.fake.decode.Operation;
import dev.warpjar.backend.fake.decode.UnsupportedInstruction;

/** Finds the family of an instruction that computes a value. */
public final class ValueInstructions {
  private ValueInstructions() {}

  /**
   * Decodes an instruction.
   *
   * @throws UnsupportedInstruction if no family has this opcode, or this form of it
   */
  public static Operation decode(Decoding instruction) {
    return switch (instruction.opcode()) {
      case "add", "sub", "mul", "mad", "div", "abs", "neg", "min", "max" -> arithmetic(instruction);
      case "rem", "mul24", "mad24", "sad", "dp4a", "dp2a" ->
          IntegerInstructions.decode(instruction);
      case "addc", "subc", "madc" -> CarryInstructions.decode(instruction);
      case "and", "or", "xor", "not", "cnot", "lop3", "shl", "shr", "shf" ->
          LogicInstructions.decode(instruction);
      case "popc", "clz", "brev", "bfind", "fns", "bfe", "bfi", "bmsk", "szext", "prmt" ->
          BitInstructions.decode(instruction);
      case "fma", "rcp", "sqrt", "copysign", "testp" -> floating(instruction);
      case "rsqrt", "sin", "cos", "lg2", "ex2", "tanh" ->
          ApproximateInstructions.decode(instruction);
      case "set", "setp", "selp", "slct" -> CompareInstructions.decode(instruction);
      case "cvt" -> ConvertInstructions.decode(instruction);
      case "vadd", "vsub", "vabsdiff", "vmin", "vmax", "vshl", "vshr", "vmad", "vset" ->
          VideoInstructions.decode(instruction);
      case "vadd2", "vsub2", "vavrg2", "vabsdiff2", "vmin2", "vmax2", "vset2" ->
          SimdVideoInstructions.decode(instruction);
      case "vadd4", "vsub4", "vavrg4", "vabsdiff4", "vmin4", "vmax4", "vset4" ->
          SimdVideoInstructions.decode(instruction);
      case "mma" -> MmaInstructions.decode(instruction);
      case "wmma" -> WmmaInstructions.decode(instruction);
      case "ldmatrix", "stmatrix", "movmatrix" -> MatrixMoves.decode(instruction);
      default -> throw unknown(instruction);
    };
  }

  static UnsupportedInstruction unknown(Decoding instruction) {
    return new UnsupportedInstruction("the fake device does not implement " + instruction.opcode());
  }

  private static Operation arithmetic(Decoding instruction) {
    if (Type.peek(instruction).isFloat()) {
      return floating(instruction);
    }
    return instruction.modifiers().contains("cc")
        ? CarryInstructions.decode(instruction)
        : IntegerInstructions.decode(instruction);
  }

  private static Operation floating(Decoding instruction) {
    return instruction.modifiers().contains("approx") || instruction.modifiers().contains("full")
        ? ApproximateInstructions.decode(instruction)
        : FloatInstructions.decode(instruction);
  }
}

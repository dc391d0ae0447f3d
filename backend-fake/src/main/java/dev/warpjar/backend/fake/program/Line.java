package dev.warpjar.backend.fake.program;

import dev.warpjar.ptx.syntax.Statement.Instruction;
import java.util.List;

/**
 * An instruction in its place.
 *
 * @param source where the C++ has it, such as {@code a.cu:7}, or "" without line information
 * @param reads the parts of registers that it may read, or may leave as they are
 * @param overwrites the parts of registers that surely get a new value
 * @param targets the indexes of the lines that it may branch to
 */
public record Line(
    Instruction instruction,
    Scope scope,
    String source,
    List<Integer> reads,
    List<Integer> overwrites,
    List<Integer> targets) {

  boolean endsBlock() {
    return switch (instruction.opcode()) {
      case "bra", "brx", "ret", "exit", "trap" -> true;
      default -> false;
    };
  }

  boolean fallsThrough() {
    return !endsBlock() || instruction.guard().isPresent();
  }

  /** Names the instruction and its place, for a message. */
  public String describe() {
    String ptx = "PTX line " + instruction.line();
    return instruction.mnemonic() + " at " + (source.isEmpty() ? ptx : source + " (" + ptx + ")");
  }
}

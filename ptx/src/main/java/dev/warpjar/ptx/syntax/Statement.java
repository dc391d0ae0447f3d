package dev.warpjar.ptx.syntax;

import java.util.List;
import java.util.Optional;

/** One item of a function's body. */
public sealed interface Statement
    permits Statement.Instruction,
        Statement.Label,
        Statement.Block,
        Statement.Location,
        Statement.Targets,
        Variable {

  /**
   * An instruction, known or not.
   *
   * @param guard the {@link Operand.Name} or {@link Operand.Not} after {@code @}
   * @param modifiers the words after the opcode, in order and without their dots
   */
  record Instruction(
      Optional<Operand> guard,
      String opcode,
      List<String> modifiers,
      List<Operand> operands,
      int line)
      implements Statement {

    /** Returns the opcode with its modifiers, such as {@code ld.global.f32}. */
    public String mnemonic() {
      return modifiers.isEmpty() ? opcode : opcode + "." + String.join(".", modifiers);
    }
  }

  /** A place to branch to. */
  record Label(String name, int line) implements Statement {}

  /** Braces, which give their declarations and labels a scope. */
  record Block(List<Statement> statements) implements Statement {}

  /** A named {@code .branchtargets} or {@code .calltargets}; a prototype has an empty list. */
  record Targets(String name, List<String> targets) implements Statement {}

  /** A {@code .loc}: where the following instructions come from, and what they were inlined at. */
  record Location(Position position, Optional<Position> inlinedAt) implements Statement {}

  /** A place in a source file, which {@link PtxModule#files} names. */
  record Position(int file, int line, int column) {}
}

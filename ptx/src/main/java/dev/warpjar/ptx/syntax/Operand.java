package dev.warpjar.ptx.syntax;

import java.util.List;

/** An operand or an initializer. Constant expressions are already folded. */
public sealed interface Operand {
  /**
   * A register, variable, label, function, or the sink {@code _}.
   *
   * @param selector what follows a dot, as in {@code %tid.x} or {@code r.b0}; else empty
   */
  record Name(String name, String selector) implements Operand {}

  /** An integer, whose signedness matters only while folding. */
  record Int(long value, boolean isUnsigned) implements Operand {}

  /** The bits of a {@code 0f} literal. */
  record Single(int bits) implements Operand {}

  /** The bits of a {@code 0d} or decimal literal. */
  record Real(long bits) implements Operand {}

  /** {@code base+bytes}. */
  record Offset(Operand base, long bytes) implements Operand {}

  /** {@code array[index]}. */
  record Element(Name array, Operand index) implements Operand {}

  /** Square brackets: one part for memory, more for textures and tensors. */
  record Address(List<Operand> parts) implements Operand {}

  /** Braces: a vector, or an array's initializer. */
  record Vector(List<Operand> elements) implements Operand {}

  /** A call's results or arguments, in parentheses. */
  record Arguments(List<Operand> elements) implements Operand {}

  /** {@code !predicate}. */
  record Not(Name predicate) implements Operand {}

  /** {@code -register}, as {@code vmad} takes. */
  record Negated(Name register) implements Operand {}

  /** {@code first|second}: two destinations. */
  record Pair(Operand first, Operand second) implements Operand {}

  /** {@code generic(variable)} in an initializer. */
  record Generic(Operand variable) implements Operand {}

  /** {@code 0xFF00(address)} in an initializer: the one byte that the mask selects. */
  record Masked(long mask, Operand value) implements Operand {}
}

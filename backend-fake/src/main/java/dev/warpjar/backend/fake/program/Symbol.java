package dev.warpjar.backend.fake.program;

import dev.warpjar.ptx.syntax.Variable;
import java.util.List;

/** What a name stands for. Two declarations that read alike are still two symbols. */
public sealed interface Symbol {
  /**
   * A declared register. A vector has a part for each element, and a {@code .b128} has two.
   *
   * @param first the number of its first part among the function's
   */
  record Register(int first, int parts, int partBytes) implements Symbol {}

  /** A variable or parameter in memory. */
  final class Memory implements Symbol {
    public final Variable variable;

    public Memory(Variable variable) {
      this.variable = variable;
    }
  }

  /** A function, under the name that defines it. */
  record Function(String name) implements Symbol {}

  /** A place in a function, before the line of this index. */
  record Label(int index) implements Symbol {}

  /** A list of labels or functions, or a prototype. */
  record Targets(List<String> names) implements Symbol {}
}

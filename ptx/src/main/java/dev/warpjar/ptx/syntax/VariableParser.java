package dev.warpjar.ptx.syntax;

import dev.warpjar.ptx.PtxSyntaxException;
import dev.warpjar.ptx.syntax.Lexer.Kind;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** Parses declarations of registers, parameters and memory. */
final class VariableParser {
  private static final Set<String> SPACES =
      Set.of("reg", "sreg", "param", "local", "shared", "global", "const", "tex");
  private static final double MAX_BYTES = 0x1p48;
  private static final Set<String> LINKAGES = Set.of("extern", "visible", "weak", "common");

  private final Lexer tokens;
  private final OperandParser operands;

  /** The words before a declaration's names. */
  private record Shape(
      String space, String type, int vectorLength, int alignment, boolean isPointer) {}

  VariableParser(Lexer tokens, OperandParser operands) {
    this.tokens = tokens;
    this.operands = operands;
  }

  /** Skips linking directives, and tells whether {@code .extern} was among them. */
  boolean linkage() {
    boolean extern = false;
    while (tokens.kind() == Kind.DOTTED && LINKAGES.contains(tokens.text())) {
      extern |= tokens.next().equals("extern");
    }
    return extern;
  }

  boolean atDeclaration() {
    return tokens.kind() == Kind.DOTTED
        && (SPACES.contains(space(tokens.text())) || tokens.text().equals("align"));
  }

  /** Parses one declaration of one or more names, with its semicolon. */
  List<Variable> declaration(boolean extern) {
    Shape shape = shape();
    List<Variable> variables = new ArrayList<>();
    do {
      variables.add(declarator(shape, extern));
    } while (tokens.accept(","));
    tokens.expect(";");
    return variables;
  }

  /** Parses a list in parentheses, if one follows. A kernel's must be fit to launch. */
  List<Variable> parameters(boolean ofKernel) {
    List<Variable> parameters = new ArrayList<>();
    if (tokens.accept("(") && !tokens.accept(")")) {
      do {
        if (!atDeclaration()) {
          throw tokens.expected("a parameter, such as .param .u32 n");
        }
        int line = tokens.line();
        int column = tokens.column();
        parameters.add(declarator(shape(), false));
        try {
          if (ofKernel) {
            var _ = parameters.getLast().asParameter();
          }
        } catch (IllegalArgumentException e) {
          throw new PtxSyntaxException(line, column, String.valueOf(e.getMessage()));
        }
      } while (tokens.accept(","));
      tokens.expect(")");
    }
    return List.copyOf(parameters);
  }

  /** Skips {@code .attribute(...)}, if it follows. */
  boolean attribute() {
    if (!tokens.accept(Kind.DOTTED, "attribute")) {
      return false;
    }
    skipBalanced("(", ")");
    return true;
  }

  void skipBalanced(String opener, String closer) {
    tokens.expect(opener);
    for (int open = 1; open > 0; tokens.next()) {
      if (tokens.kind() == Kind.END) {
        throw tokens.expected("'" + closer + "'");
      }
      open += tokens.is(opener) ? 1 : tokens.is(closer) ? -1 : 0;
    }
  }

  private Shape shape() {
    String space = "";
    String type = "";
    int vectorLength = 1;
    int alignment = 0;
    boolean pointer = false;
    while (tokens.kind() == Kind.DOTTED) {
      String word = tokens.text();
      if (attribute()) {
        continue;
      }
      if (tokens.accept(Kind.DOTTED, "align")) {
        int bytes = alignment();
        // After .ptr, an alignment or a space describes what is pointed to.
        alignment = pointer ? alignment : Math.max(alignment, bytes);
        continue;
      }
      if (SPACES.contains(space(word))) {
        space = space.isEmpty() ? space(word) : space;
      } else if (word.equals("v2") || word.equals("v4") || word.equals("v8")) {
        vectorLength = word.charAt(1) - '0';
      } else if (word.equals("ptr")) {
        pointer = true;
      } else if (type.isEmpty() && Variable.bytesOf(word) > 0) {
        type = word;
      } else {
        throw tokens.expected(type.isEmpty() ? "a type, such as .u32" : "a name");
      }
      tokens.next();
    }
    if (type.isEmpty() || space.isEmpty()) {
      throw tokens.expected("a state space and a type, such as .reg .u32");
    }
    int natural = Variable.bytesOf(type) * vectorLength;
    return new Shape(space, type, vectorLength, Math.max(alignment, natural), pointer);
  }

  private int alignment() {
    int line = tokens.line();
    int column = tokens.column();
    int bytes = operands.number("an alignment in bytes");
    if (Integer.bitCount(bytes) != 1) {
      throw new PtxSyntaxException(line, column, bytes + " is no alignment: give a power of two");
    }
    return bytes;
  }

  private Variable declarator(Shape shape, boolean extern) {
    int line = tokens.line();
    int column = tokens.column();
    String name = tokens.take(Kind.NAME, "a name");
    int rangeCount = -1;
    if (tokens.accept("<")) {
      rangeCount = operands.number("a number of registers");
      tokens.expect(">");
    }
    List<Long> dimensions = new ArrayList<>();
    double bytes = Variable.bytesOf(shape.type) * shape.vectorLength;
    while (tokens.accept("[")) {
      dimensions.add(tokens.is("]") ? 0 : operands.count("an array's extent"));
      tokens.expect("]");
      bytes *= (double) Math.max(1, dimensions.getLast());
      if (bytes > MAX_BYTES || dimensions.size() > PtxModule.MAX_NESTING) {
        throw tooLarge(name, line, column);
      }
    }
    Optional<Operand> initializer =
        tokens.accept("=") ? Optional.of(operands.operand()) : Optional.empty();
    if (!dimensions.isEmpty()
        && dimensions.getFirst() == 0
        && initializer.orElse(null) instanceof Operand.Vector(List<Operand> elements)) {
      dimensions.set(0, (long) elements.size());
      if (bytes * elements.size() > MAX_BYTES) {
        throw tooLarge(name, line, column);
      }
    }
    return new Variable(
        name,
        shape.space,
        shape.type,
        shape.vectorLength,
        shape.alignment,
        List.copyOf(dimensions),
        rangeCount,
        extern,
        shape.isPointer,
        initializer,
        line);
  }

  private static PtxSyntaxException tooLarge(String name, int line, int column) {
    return new PtxSyntaxException(
        line, column, name + " has more than 2^48 bytes or 200 dimensions: make it smaller");
  }

  private static String space(String word) {
    int qualifier = word.indexOf("::");
    return qualifier < 0 ? word : word.substring(0, qualifier);
  }
}

package dev.warpjar.ptx.syntax;

import dev.warpjar.ptx.PtxSyntaxException;
import dev.warpjar.ptx.syntax.Lexer.Kind;
import dev.warpjar.ptx.syntax.Operand.Int;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** Parses operands and initializers, by precedence climbing. */
final class OperandParser {
  private final Lexer tokens;

  OperandParser(Lexer tokens) {
    this.tokens = tokens;
  }

  Operand operand() {
    tokens.descend();
    Operand result = binary(1);
    if (result instanceof Int(long condition, _) && tokens.accept("?")) {
      Operand whenTrue = operand();
      tokens.expect(":");
      Operand whenFalse = operand();
      result = condition != 0 ? whenTrue : whenFalse;
    }
    tokens.ascend();
    return result;
  }

  /** Parses an operand of {@code call}, where parentheses hold a list. */
  Operand callOperand() {
    return tokens.accept("(") ? new Operand.Arguments(list(")")) : operand();
  }

  /** Parses a constant expression that counts something. */
  long count(String description) {
    int line = tokens.line();
    int column = tokens.column();
    if (operand() instanceof Int(long value, _) && value >= 0) {
      return value;
    }
    throw new PtxSyntaxException(
        line, column, "this is not " + description + ": write an integer of 0 or more");
  }

  /** Parses a plain number, where what follows must not be taken for an operator. */
  int number(String description) {
    if (tokens.kind() == Kind.NUMBER
        && Constants.literal(tokens.text()).orElse(null) instanceof Int(long value, _)
        && value >= 0
        && value <= Integer.MAX_VALUE) {
      tokens.next();
      return (int) value;
    }
    throw tokens.expected(description);
  }

  private Operand binary(int lowest) {
    Operand left = unary();
    for (int level = precedence(); level >= lowest; level = precedence()) {
      int line = tokens.line();
      int column = tokens.column();
      String operator = tokens.next();
      tokens.descend(); // Each tighter operator to the right takes stack, as a bracket does.
      left = allowed(Constants.binary(operator, left, binary(level + 1)), operator, line, column);
      tokens.ascend();
    }
    return left;
  }

  private int precedence() {
    if (tokens.kind() != Kind.PUNCTUATION) {
      return 0;
    }
    return switch (tokens.text()) {
      case "*", "/", "%" -> 10;
      case "+", "-" -> 9;
      case "<<", ">>" -> 8;
      case "<", ">", "<=", ">=" -> 7;
      case "==", "!=" -> 6;
      case "&" -> 5;
      case "^" -> 4;
      case "|" -> 3;
      case "&&" -> 2;
      case "||" -> 1;
      default -> 0;
    };
  }

  private Operand unary() {
    if (!(tokens.is("-") || tokens.is("+") || tokens.is("!") || tokens.is("~"))) {
      return primary();
    }
    int line = tokens.line();
    int column = tokens.column();
    String operator = tokens.next();
    return allowed(Constants.unary(operator, nestedUnary()), operator, line, column);
  }

  private Operand nestedUnary() {
    tokens.descend();
    Operand operand = unary();
    tokens.ascend();
    return operand;
  }

  private Operand primary() {
    if (tokens.kind() == Kind.NAME) {
      return named();
    }
    if (tokens.kind() == Kind.NUMBER) {
      Operand number =
          Constants.literal(tokens.text())
              .orElseThrow(() -> tokens.expected("a number of at most 64 bits"));
      tokens.next();
      return number instanceof Int(long mask, _) && tokens.accept("(")
          ? new Operand.Masked(mask, closed(")"))
          : number;
    }
    if (tokens.accept("[")) {
      if (tokens.is("]")) {
        throw tokens.expected("an address");
      }
      Operand address = new Operand.Address(list("]"));
      tokens.accept(Kind.DOTTED, "unified");
      return address;
    }
    if (tokens.accept("{")) {
      return new Operand.Vector(list("}"));
    }
    if (tokens.accept("(")) {
      return tokens.kind() == Kind.DOTTED ? cast() : closed(")");
    }
    throw tokens.expected("an operand");
  }

  private Operand cast() {
    boolean unsigned = tokens.accept(Kind.DOTTED, "u64");
    if (!unsigned && !tokens.accept(Kind.DOTTED, "s64")) {
      throw tokens.expected(".s64 or .u64");
    }
    tokens.expect(")");
    if (nestedUnary() instanceof Int(long value, _)) {
      return new Int(value, unsigned);
    }
    throw tokens.error("only an integer constant can be cast: use cvt for anything else");
  }

  private Operand named() {
    String name = tokens.next();
    if (name.equals("WARP_SZ")) {
      return new Int(32, false);
    }
    if (name.equals("generic") && tokens.accept("(")) {
      return new Operand.Generic(closed(")"));
    }
    var named = new Operand.Name(name, tokens.kind() == Kind.DOTTED ? tokens.next() : "");
    return tokens.accept("[") ? new Operand.Element(named, closed("]")) : named;
  }

  private Operand closed(String closer) {
    Operand inner = operand();
    tokens.expect(closer);
    return inner;
  }

  private List<Operand> list(String closer) {
    List<Operand> elements = new ArrayList<>();
    if (!tokens.accept(closer)) {
      do {
        elements.add(operand());
        // A sampler's or texture's initializer is a list of "field = value".
        if (tokens.accept("=")) {
          elements.add(operand());
        }
      } while (tokens.accept(","));
      tokens.expect(closer);
    }
    return List.copyOf(elements);
  }

  private static Operand allowed(Optional<Operand> result, String operator, int line, int column) {
    if (result.isEmpty()) {
      throw new PtxSyntaxException(
          line,
          column,
          "'%s' cannot take these operands: use constants, and no divisor of zero"
              .formatted(operator));
    }
    return result.get();
  }
}

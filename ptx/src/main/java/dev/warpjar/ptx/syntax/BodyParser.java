package dev.warpjar.ptx.syntax;

import dev.warpjar.ptx.syntax.Lexer.Kind;
import dev.warpjar.ptx.syntax.Statement.Position;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.BooleanSupplier;

/** Parses the statements between a function's braces. */
final class BodyParser {
  private final Lexer tokens;
  private final OperandParser operands;
  private final VariableParser variables;
  private final BooleanSupplier anywhereDirective;

  /** Takes the parser of the directives that may also stand outside functions. */
  BodyParser(
      Lexer tokens,
      OperandParser operands,
      VariableParser variables,
      BooleanSupplier anywhereDirective) {
    this.tokens = tokens;
    this.operands = operands;
    this.variables = variables;
    this.anywhereDirective = anywhereDirective;
  }

  List<Statement> block() {
    tokens.descend();
    tokens.expect("{");
    List<Statement> statements = new ArrayList<>();
    while (!tokens.accept("}")) {
      if (tokens.is("{")) {
        statements.add(new Statement.Block(block()));
      } else if (tokens.accept(Kind.DOTTED, "loc")) {
        statements.add(location());
      } else if (tokens.kind() == Kind.DOTTED) {
        directive(statements);
      } else if (!tokens.accept(";")) {
        statements.add(instructionOrLabel());
      }
    }
    tokens.ascend();
    return List.copyOf(statements);
  }

  private void directive(List<Statement> statements) {
    if (anywhereDirective.getAsBoolean()) {
      return;
    }
    boolean extern = variables.linkage();
    if (!variables.atDeclaration()) {
      throw tokens.expected("a declaration, an instruction or '}'");
    }
    statements.addAll(variables.declaration(extern));
  }

  private Statement instructionOrLabel() {
    int line = tokens.line();
    Optional<Operand> guard = Optional.empty();
    if (tokens.accept("@")) {
      boolean negated = tokens.accept("!");
      var predicate = new Operand.Name(tokens.take(Kind.NAME, "a predicate"), "");
      guard = Optional.of(negated ? new Operand.Not(predicate) : predicate);
    }
    String word = tokens.take(Kind.NAME, "an instruction or '}'");
    if (guard.isEmpty() && tokens.accept(":")) {
      return labelled(word, line);
    }
    List<String> modifiers = new ArrayList<>();
    while (tokens.kind() == Kind.DOTTED) {
      modifiers.add(tokens.next());
    }
    List<Operand> list = new ArrayList<>();
    if (!tokens.is(";")) {
      do {
        list.add(word.equals("call") ? operands.callOperand() : operands.operand());
      } while (tokens.accept(","));
    }
    if (!tokens.accept(";")) {
      throw tokens.expected("',' or the ';' that ends the instruction of line " + line);
    }
    return new Statement.Instruction(guard, word, List.copyOf(modifiers), List.copyOf(list), line);
  }

  private Statement labelled(String name, int line) {
    List<String> targets = new ArrayList<>();
    if (tokens.accept(Kind.DOTTED, "callprototype")) {
      while (!tokens.is(";") && tokens.kind() != Kind.END) {
        tokens.next();
      }
    } else if (tokens.accept(Kind.DOTTED, "branchtargets")
        || tokens.accept(Kind.DOTTED, "calltargets")) {
      do {
        target(targets);
      } while (tokens.accept(","));
    } else {
      return new Statement.Label(name, line);
    }
    tokens.expect(";");
    return new Statement.Targets(name, List.copyOf(targets));
  }

  /** Keeps {@code label<N>} as it is written, so that a short text stays a small tree. */
  private void target(List<String> targets) {
    String target = tokens.take(Kind.NAME, "a label or a function");
    if (tokens.accept("<")) {
      target += "<" + operands.number("a number of labels") + ">";
      tokens.expect(">");
    }
    targets.add(target);
  }

  Statement.Location location() {
    Position position = position();
    Optional<Position> inlinedAt = Optional.empty();
    while (tokens.accept(",")) {
      if (tokens.accept(Kind.NAME, "inlined_at")) {
        inlinedAt = Optional.of(position());
      } else if (tokens.accept(Kind.NAME, "function_name")) {
        tokens.take(tokens.kind() == Kind.DOTTED ? Kind.DOTTED : Kind.NAME, "a label");
        if (tokens.accept("+")) {
          operands.number("an offset");
        }
      } else {
        throw tokens.expected("function_name or inlined_at");
      }
    }
    return new Statement.Location(position, inlinedAt);
  }

  private Position position() {
    return new Position(
        operands.number("a file's number"), operands.number("a line"), operands.number("a column"));
  }
}

package dev.warpjar.backend.fake.program;

import dev.warpjar.ptx.syntax.Operand;
import dev.warpjar.ptx.syntax.PtxFunction;
import dev.warpjar.ptx.syntax.Statement;
import dev.warpjar.ptx.syntax.Statement.Instruction;
import dev.warpjar.ptx.syntax.Statement.Position;
import dev.warpjar.ptx.syntax.Variable;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** A function as a flat list of lines, in which every name is known to be declared. */
public final class Routine {
  public final PtxFunction function;
  public final List<Symbol> results = new ArrayList<>();
  public final List<Symbol> parameters = new ArrayList<>();

  /** The instructions in the order of the text. The last one returns. */
  public final List<Line> lines = new ArrayList<>();

  /** The variables that the body declares, in any space but registers. */
  public final List<Symbol.Memory> declared = new ArrayList<>();

  /** The variables that the body mentions, its own or the module's. */
  public final Set<Symbol.Memory> mentioned = new LinkedHashSet<>();

  /** The functions that it calls by name. */
  public final Set<String> callees = new LinkedHashSet<>();

  /** The functions whose addresses it takes. */
  public final Set<String> addressed = new LinkedHashSet<>();

  /** The size of each part of a register, by its number. A predicate counts as 0. */
  final List<Integer> partBytes = new ArrayList<>();

  private final Map<Integer, String> files;
  private final Map<Position, Position> outermost = new HashMap<>();
  private final BitSet readParts = new BitSet();
  private String source = "";
  private boolean callsIndirectly;

  /**
   * Flattens a defined function.
   *
   * @throws InvalidPtx if it uses a name or an opcode that does not exist
   */
  public Routine(PtxFunction function, Scope module, Map<Integer, String> files) {
    this.function = function;
    this.files = files;
    Scope scope = new Scope(module);
    function.results().forEach(result -> results.add(declare(scope, result)));
    function.parameters().forEach(parameter -> parameters.add(declare(scope, parameter)));
    declared.clear();
    flatten(function.body(), scope);
    add(new Instruction(Optional.empty(), "ret", List.of(), List.of(), function.line()), scope);
    // A label may be used before it stands, so names are resolved once all are declared.
    lines.forEach(this::resolve);
  }

  public boolean callsIndirectly() {
    return callsIndirectly;
  }

  /** Tells whether another line may read what a line writes. */
  public boolean isResultRead(Line line) {
    return line.instruction().guard().isPresent()
        || line.overwrites().stream().anyMatch(readParts::get);
  }

  private void flatten(List<Statement> statements, Scope scope) {
    for (Statement statement : statements) {
      switch (statement) {
        case Instruction instruction -> add(instruction, scope);
        case Statement.Label label -> scope.declare(label.name(), new Symbol.Label(lines.size()));
        case Statement.Block block -> flatten(block.statements(), new Scope(scope));
        case Statement.Location location -> source = describe(location);
        case Statement.Targets list ->
            scope.declare(list.name(), new Symbol.Targets(list.targets()));
        case Variable range when range.rangeCount() >= 0 -> scope.declareRange(range, this::symbol);
        case Variable variable -> declare(scope, variable);
      }
    }
  }

  private void add(Instruction instruction, Scope scope) {
    lines.add(
        new Line(
            instruction, scope, source, new ArrayList<>(3), new ArrayList<>(1), new ArrayList<>()));
  }

  private Symbol declare(Scope scope, Variable variable) {
    Symbol symbol = symbol(variable);
    scope.declare(variable.name(), symbol);
    return symbol;
  }

  private Symbol symbol(Variable variable) {
    if (!variable.space().equals("reg")) {
      declared.add(new Symbol.Memory(variable));
      return declared.getLast();
    }
    int bytes = variable.type().equals("pred") ? 0 : Variable.bytesOf(variable.type());
    int parts = variable.vectorLength() * (bytes > Long.BYTES ? 2 : 1);
    var register = new Symbol.Register(partBytes.size(), parts, Math.min(bytes, Long.BYTES));
    for (int part = 0; part < parts; part++) {
      partBytes.add(register.partBytes());
    }
    return register;
  }

  /** Names a place, and for inlined code also the place in the function that was not inlined. */
  private String describe(Statement.Location location) {
    Position here = location.position();
    if (location.inlinedAt().isEmpty()) {
      outermost.remove(here);
      return describe(here);
    }
    Position caller = location.inlinedAt().get();
    caller = outermost.getOrDefault(caller, caller);
    outermost.put(here, caller);
    return here.line() == 0
        ? describe(caller)
        : describe(here) + ", inlined at " + describe(caller);
  }

  private String describe(Position position) {
    String file = files.getOrDefault(position.file(), "file " + position.file());
    return position.line() == 0 ? file : file + ":" + position.line();
  }

  private void resolve(Line line) {
    Instruction instruction = line.instruction();
    if (!Vocabulary.isOpcode(instruction.opcode())) {
      throw new InvalidPtx(
          instruction.line(), "'" + instruction.opcode() + "' is no instruction: correct it");
    }
    instruction.guard().ifPresent(guard -> resolve(line, guard, false));
    boolean overwritten = Vocabulary.overwritesFirstOperand(instruction);
    for (Operand operand : instruction.operands()) {
      if (instruction.opcode().equals("call") && operand instanceof Operand.Name(String name, _)) {
        if (line.scope().find(name) instanceof Symbol.Function callee) {
          callees.add(callee.name());
          continue;
        }
        callsIndirectly = true;
      }
      resolve(line, operand, overwritten);
      overwritten = false;
    }
  }

  private void resolve(Line line, Operand operand, boolean overwritten) {
    switch (operand) {
      case Operand.Name name ->
          resolve(line, name.name(), overwritten && name.selector().isEmpty());
      case Operand.Vector(List<Operand> elements) ->
          elements.forEach(element -> resolve(line, element, overwritten));
      case Operand.Pair(Operand first, Operand second) -> {
        resolve(line, first, overwritten);
        resolve(line, second, overwritten);
      }
      case Operand.Address(List<Operand> parts) -> parts.forEach(p -> resolve(line, p, false));
      case Operand.Arguments(List<Operand> list) -> list.forEach(a -> resolve(line, a, false));
      case Operand.Element(Operand.Name array, Operand index) -> {
        resolve(line, array, false);
        resolve(line, index, false);
      }
      case Operand.Offset(Operand base, _) -> resolve(line, base, false);
      case Operand.Not(Operand.Name predicate) -> resolve(line, predicate, false);
      case Operand.Negated(Operand.Name register) -> resolve(line, register, false);
      case Operand.Generic(Operand variable) -> resolve(line, variable, false);
      case Operand.Masked(_, Operand value) -> resolve(line, value, false);
      case Operand.Int _, Operand.Single _, Operand.Real _ -> {}
    }
  }

  private void resolve(Line line, String name, boolean overwritten) {
    switch (line.scope().find(name)) {
      case Symbol.Register register -> {
        for (int part = 0; part < register.parts(); part++) {
          (overwritten ? line.overwrites() : line.reads()).add(register.first() + part);
          if (!overwritten) {
            readParts.set(register.first() + part);
          }
        }
      }
      case Symbol.Memory memory -> mentioned.add(memory);
      case Symbol.Function target -> addressed.add(target.name());
      case Symbol.Label label -> line.targets().add(label.index());
      case Symbol.Targets list -> list.names().forEach(target -> resolveTarget(line, target));
      case null -> {
        if (!name.equals("_") && !Vocabulary.isSpecialRegister(name)) {
          throw new InvalidPtx(
              line.instruction().line(), name + " is not declared: declare it, or correct it");
        }
      }
    }
  }

  /** Resolves an entry of a list of targets, where {@code L<3>} stands for L0, L1 and L2. */
  private void resolveTarget(Line line, String target) {
    int range = target.indexOf('<');
    int count = range < 0 ? 1 : Integer.parseInt(target, range + 1, target.length() - 1, 10);
    for (int i = 0; i < count; i++) {
      String name = range < 0 ? target : target.substring(0, range) + i;
      if (line.scope().find(name) instanceof Symbol.Targets) {
        throw new InvalidPtx(line.instruction().line(), name + " is a list: name a label instead");
      }
      resolve(line, name, false);
    }
  }
}

package dev.warpjar.backend.fake.link;

import dev.warpjar.backend.fake.code.AddressSources;
import dev.warpjar.backend.fake.code.Program;
import dev.warpjar.backend.fake.program.Line;
import dev.warpjar.backend.fake.program.Symbol;
import dev.warpjar.ptx.syntax.Operand;
import dev.warpjar.ptx.syntax.Statement.Instruction;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.OptionalLong;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Traces an address in a kernel back to the parameters that it is computed from. It ignores the
 * order of instructions, which loses little: compilers give each value a register of its own.
 */
final class PointerTracing implements Program.PointerOrigins {
  private final Unit kernel;
  private final Map<Symbol.Memory, Long> parameterOffsets;
  private final Map<Integer, AddressSources> known = new ConcurrentHashMap<>();
  private @Nullable Map<Symbol.Register, List<Line>> writers;

  PointerTracing(Unit kernel, Map<Symbol.Memory, Long> parameterOffsets) {
    this.kernel = kernel;
    this.parameterOffsets = parameterOffsets;
  }

  @Override
  public AddressSources at(int position) {
    return kernel.holds(position)
        ? known.computeIfAbsent(kernel.lineAt(position), this::trace)
        : AddressSources.UNKNOWN;
  }

  private AddressSources trace(int lineIndex) {
    Line access = kernel.routine.lines.get(lineIndex);
    Deque<Symbol.Register> open = new ArrayDeque<>();
    access.instruction().operands().stream()
        .filter(Operand.Address.class::isInstance)
        .flatMap(operand -> wideRegisters(access, operand))
        .forEach(open::add);
    Set<Symbol.Register> seen = new HashSet<>(open);
    Set<Long> offsets = new HashSet<>();
    boolean mayBeAny = false;
    boolean mayBeForeign = false;
    while (!open.isEmpty()) {
      Symbol.Register register = open.remove();
      for (Line line : writers().getOrDefault(register, List.of())) {
        Instruction instruction = line.instruction();
        List<Operand> operands = instruction.operands();
        if (!Set.of("ld", "ldu", "atom", "call").contains(instruction.opcode())) {
          operands.stream()
              .skip(1)
              .flatMap(operand -> wideRegisters(line, operand))
              .filter(seen::add)
              .forEach(open::add);
          continue;
        }
        OptionalLong offset = parameterAt(line, operands.get(Math.min(1, operands.size() - 1)));
        if (offset.isPresent()) {
          int element = wideRegisters(line, operands.getFirst()).toList().indexOf(register);
          offsets.add(offset.getAsLong() + (long) element * Long.BYTES);
        } else if (instruction.modifiers().stream()
            .anyMatch(space -> space.matches("global|const|shared.*"))) {
          mayBeForeign = true;
        } else {
          mayBeAny = true;
        }
      }
    }
    return new AddressSources(offsets, mayBeAny, mayBeForeign);
  }

  private OptionalLong parameterAt(Line line, Operand address) {
    return switch (address) {
      case Operand.Address(List<Operand> parts) when parts.size() == 1 ->
          parameterAt(line, parts.getFirst());
      case Operand.Offset(Operand base, long bytes) ->
          parameterAt(line, base).stream().map(offset -> offset + bytes).findFirst();
      case Operand.Name(String name, _)
          when line.scope().find(name) instanceof Symbol.Memory memory
              && kernel.routine.parameters.contains(memory) ->
          OptionalLong.of(Objects.requireNonNull(parameterOffsets.get(memory)));
      default -> OptionalLong.empty();
    };
  }

  private synchronized Map<Symbol.Register, List<Line>> writers() {
    if (writers == null) {
      Map<Symbol.Register, List<Line>> found = new HashMap<>();
      for (Line line : kernel.routine.lines) {
        line.instruction().operands().stream()
            .limit(1)
            .filter(operand -> !(operand instanceof Operand.Address))
            .flatMap(operand -> wideRegisters(line, operand))
            .forEach(register -> found.computeIfAbsent(register, _ -> new ArrayList<>()).add(line));
      }
      writers = found;
    }
    return writers;
  }

  /** Returns the registers of an operand that are wide enough for a pointer. */
  private static Stream<Symbol.Register> wideRegisters(Line line, Operand operand) {
    return switch (operand) {
      case Operand.Name(String name, _)
          when line.scope().find(name) instanceof Symbol.Register register
              && register.partBytes() == Long.BYTES ->
          Stream.of(register);
      case Operand.Vector(List<Operand> parts) ->
          parts.stream().flatMap(part -> wideRegisters(line, part));
      case Operand.Address(List<Operand> parts) ->
          parts.stream().flatMap(part -> wideRegisters(line, part));
      case Operand.Arguments(List<Operand> parts) ->
          parts.stream().flatMap(part -> wideRegisters(line, part));
      case Operand.Offset(Operand base, _) -> wideRegisters(line, base);
      default -> Stream.empty();
    };
  }
}

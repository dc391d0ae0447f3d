package dev.warpjar.backend.fake.link;

import dev.warpjar.backend.fake.machine.DataFlow;
import dev.warpjar.backend.fake.machine.DataFlow.Rule;
import dev.warpjar.backend.fake.program.Line;
import dev.warpjar.backend.fake.program.Routine;
import dev.warpjar.ptx.syntax.Operand;
import dev.warpjar.ptx.syntax.Statement.Instruction;
import java.util.List;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Works out, when first asked, how undefined values pass through a decoded instruction. */
final class DataFlows implements Supplier<DataFlow> {
  private final Routine routine;
  private final Line line;
  private final Instruction instruction;
  private final OperandSlots slots;

  // Threads may race to set it, since each finds the same immutable value.
  private @Nullable DataFlow flow;

  DataFlows(Routine routine, Line line, OperandSlots slots) {
    this.routine = routine;
    this.line = line;
    instruction = line.instruction();
    this.slots = slots;
  }

  @Override
  public DataFlow get() {
    DataFlow known = flow;
    if (known == null) {
      known = derive();
      flow = known;
    }
    return known;
  }

  private DataFlow derive() {
    List<Operand> operands = instruction.operands();
    int[] destinations = slots.written.stream().mapToInt(slot -> slot).toArray();
    IntStream.Builder addresses = IntStream.builder();
    IntStream.Builder sources = IntStream.builder();
    Rule rule = ruleOf(instruction);
    boolean isPositional = rule != Rule.ANY && rule != Rule.ALL;
    for (Operand operand : operands.subList(destinations.length == 0 ? 0 : 1, operands.size())) {
      boolean isAddress = operand instanceof Operand.Address;
      slots.forEachRegister(operand, isPositional && !isAddress, isAddress ? addresses : sources);
    }
    int[] from = sources.build().toArray();
    int needed = rule == Rule.SELECT ? 3 : isPositional && rule != Rule.MEMORY ? 2 : 0;
    return new DataFlow(
        from.length < needed ? Rule.ANY : rule,
        addresses.build().toArray(),
        from,
        destinations,
        onlyCopies(),
        routine.isResultRead(line));
  }

  private boolean onlyCopies() {
    return switch (instruction.opcode()) {
      case "ld", "ldu", "st", "mov", "selp", "shfl", "prmt", "bfi", "bfe", "shl", "shr" -> true;
      case "cvt" -> instruction.modifiers().stream().noneMatch(type -> type.contains("f"));
      default -> false;
    };
  }

  private static Rule ruleOf(Instruction instruction) {
    boolean onPredicates = instruction.modifiers().contains("pred");
    return switch (instruction.opcode()) {
      case "ld", "ldu", "st", "atom", "red" -> Rule.MEMORY;
      case "sub" ->
          instruction.modifiers().stream().anyMatch(type -> type.contains("f"))
              ? Rule.ANY
              : Rule.DIFFERENCE;
      case "selp" -> Rule.SELECT;
      case "and" -> onPredicates ? Rule.AND : Rule.ALL;
      case "or" -> onPredicates ? Rule.OR : Rule.ALL;
      case "mov", "prmt", "bfi", "lop3", "shf", "call", "mma", "wmma" -> Rule.ALL;
      default -> Rule.ANY;
    };
  }
}

package dev.warpjar.backend.fake.link;

import dev.warpjar.backend.fake.code.DataFlow;
import dev.warpjar.backend.fake.code.DataFlow.Rule;
import dev.warpjar.backend.fake.code.DataFlow.Value;
import dev.warpjar.backend.fake.program.Line;
import dev.warpjar.backend.fake.program.Routine;
import dev.warpjar.ptx.syntax.Operand;
import dev.warpjar.ptx.syntax.Statement.Instruction;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;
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
    List<Value> destinations = List.copyOf(slots.written);
    List<Integer> addresses = new ArrayList<>();
    List<Value> sources = new ArrayList<>();
    for (int i = destinations.isEmpty() ? 0 : 1; i < operands.size(); i++) {
      if (operands.get(i) instanceof Operand.Address) {
        slots.forEachValue(operands.get(i), false, value -> addresses.add(value.slot()));
      } else {
        slots.forEachValue(operands.get(i), steers(i), sources::add);
      }
    }
    return new DataFlow(
        rule(sources), addresses, sources, destinations, elementBits(), routine.isResultRead(line));
  }

  private boolean steers(int operand) {
    return switch (instruction.opcode()) {
      case "shl", "shr", "bfe", "szext" -> operand >= 2;
      case "selp", "slct", "prmt", "shf", "bfi", "setp" -> operand >= 3;
      default -> false;
    };
  }

  private Rule rule(List<Value> sources) {
    boolean joins =
        sources.stream()
                .filter(source -> source.isRegister() && !source.steers())
                .distinct()
                .count()
            > 1;
    return switch (instruction.opcode()) {
      case "atom" -> Rule.ATOMIC;
      case "wgmma" -> Rule.WARPGROUP;
      case "shfl" -> Rule.SHUFFLE;
      case "vote" -> has("uni") ? Rule.GROUP : Rule.VOTE;
      case "match", "redux" -> Rule.GROUP;
      case "mma", "movmatrix" -> Rule.MATRIX;
      case "wmma" -> has("mma") ? Rule.MATRIX : Rule.ANY;
      case "mov", "prmt", "bfi", "shf" -> joins ? Rule.PACK : Rule.BITS;
      case "selp", "slct", "shl", "shr", "bfe", "szext", "and" -> Rule.BITS;
      case "or", "lop3" -> Rule.INSERT;
      case "xor", "not", "brev" -> Rule.LOGIC;
      case "dp4a", "dp2a", "clz", "bfind" -> Rule.ELEMENTS;
      case "cvt" ->
          isPacked() ? Rule.ELEMENTS : has("b?f[0-9]+|tf32|sat|pack") ? Rule.ANY : Rule.BITS;
      case "add", "sub", "mul", "mad", "fma", "neg", "abs", "min", "max", "ex2", "tanh" ->
          isPacked() ? Rule.ELEMENTS : arithmetic();
      case "setp" ->
          !isInteger() || sources.size() < 2 ? Rule.ANY : has("eq|ne") ? Rule.EQUALITY : Rule.ORDER;
      default -> Rule.ANY;
    };
  }

  private Rule arithmetic() {
    return switch (isInteger() && !has("cc|sat|hi") ? instruction.opcode() : "") {
      case "add" -> Rule.SUM;
      case "sub" -> Rule.DIFFERENCE;
      case "mul", "mad" -> Rule.PRODUCT;
      default -> Rule.ANY;
    };
  }

  /** Returns the size of each number in a destination. Its type is the first that is named. */
  private int elementBits() {
    String type =
        instruction.modifiers().stream()
            .filter(word -> word.matches("(b?f|[bsu])[0-9]+(x2)?|e[45]m[23]x2"))
            .findFirst()
            .orElse("");
    return switch (instruction.opcode()) {
      case "vote" -> 1;
      case "mma", "wmma", "movmatrix" -> type.endsWith("16") ? Short.SIZE : Long.SIZE;
      default ->
          !type.endsWith("x2")
              ? Long.SIZE
              : type.startsWith("e") ? Byte.SIZE : type.equals("f32x2") ? Integer.SIZE : Short.SIZE;
    };
  }

  private boolean isInteger() {
    return has("[bsu](16|32|64)");
  }

  private boolean isPacked() {
    return has(".*x2");
  }

  private boolean has(String modifier) {
    return instruction.modifiers().stream().anyMatch(word -> word.matches(modifier));
  }
}

package dev.warpjar.backend.fake.effect;

import dev.warpjar.backend.fake.code.Callee;
import dev.warpjar.backend.fake.code.Callee.Place;
import dev.warpjar.backend.fake.decode.Operation;
import dev.warpjar.backend.fake.decode.UnsupportedInstruction;
import dev.warpjar.backend.fake.link.InstructionDecoding;
import dev.warpjar.backend.fake.machine.CallStack.Site;
import dev.warpjar.backend.fake.machine.Warp;
import dev.warpjar.fake.Finding.Kind;
import dev.warpjar.ptx.syntax.Operand;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Calls, returns and the stack. */
final class Calls {
  private static final int INVALID_PC = 718;
  private static final int ALLOCA_ALIGNMENT = 16;

  private Calls() {}

  static Operation decode(InstructionDecoding instruction) {
    instruction.take("uni");
    return switch (instruction.opcode()) {
      case "call" -> call(instruction);
      case "ret" ->
          instruction.isInKernel() ? (WarpOperation) Warp::exit : (WarpOperation) Calls::leave;
      default -> stack(instruction);
    };
  }

  private static Operation call(InstructionDecoding instruction) {
    int target = instruction.operand(0) instanceof Operand.Arguments ? 1 : 0;
    Site site =
        new Site(
            instruction.function().endSlot(),
            places(instruction, target + 1, false),
            places(instruction, 0, true));
    Optional<String> name = instruction.functionNamed(instruction.operand(target));
    if (name.isEmpty()) {
      return indirect(site, instruction.source(target, "u64"), instruction.addressedCallees());
    }
    Callee callee = instruction.callee(name.get()).orElse(null);
    if (callee == null) {
      return SystemCalls.decode(name.get(), site);
    }
    if (!fits(site, callee)) {
      throw new UnsupportedInstruction("its arguments do not fit " + callee.name());
    }
    return (WarpOperation)
        (warp, lanes) -> {
          for (int rest = lanes; rest != 0; rest &= rest - 1) {
            warp.stack.call(Integer.numberOfTrailingZeros(rest), site, callee);
          }
          warp.jump(lanes, callee.entry());
        };
  }

  private static List<Place> places(
      InstructionDecoding instruction, int index, boolean areResults) {
    return index < instruction.operandCount()
            && instruction.operand(index) instanceof Operand.Arguments(List<Operand> operands)
        ? operands.stream()
            .flatMap(operand -> instruction.places(operand, areResults).stream())
            .toList()
        : List.of();
  }

  private static boolean fits(Site site, Callee callee) {
    return site.arguments().size() == callee.parameters().size()
        && (site.results().isEmpty() || site.results().size() == callee.results().size());
  }

  private static Operation indirect(Site site, int pointers, Map<Long, Callee> callees) {
    return WarpOperation.eachLane(
        (warp, lane) -> {
          long address = warp.register(pointers)[lane];
          Callee callee = callees.get(address);
          if (callee == null || !fits(site, callee)) {
            String deed =
                "calls 0x%x, which is no function of this type. Check the pointer"
                    .formatted(address);
            throw warp.fault(Kind.ILLEGAL_INSTRUCTION, lane, deed).withCode(INVALID_PC);
          }
          warp.stack.call(lane, site, callee);
          warp.jump(1 << lane, callee.entry());
        });
  }

  private static void leave(Warp warp, int lanes) {
    int position = -1;
    int together = 0;
    for (int rest = lanes; rest != 0; rest &= rest - 1) {
      int next = warp.stack.leave(Integer.numberOfTrailingZeros(rest));
      if (next != position && together != 0) {
        warp.jump(together, position);
        together = 0;
      }
      position = next;
      together |= Integer.lowestOneBit(rest);
    }
    warp.jump(together, position);
  }

  private static Operation stack(InstructionDecoding instruction) {
    String type = instruction.takeOne("u64");
    if (instruction.opcode().equals("stackrestore")) {
      int tops = instruction.source(0, type);
      return WarpOperation.eachLane(
          (warp, lane) -> warp.stack.shrink(lane, warp.register(tops)[lane]));
    }
    int result = instruction.destination(0);
    if (instruction.opcode().equals("stacksave")) {
      return WarpOperation.eachLane(
          (warp, lane) -> warp.register(result)[lane] = warp.stack.top(lane));
    }
    int sizes = instruction.source(1, type);
    long asked = instruction.operandCount() > 2 ? instruction.integer(2) : 0;
    int alignment = Math.clamp(asked, ALLOCA_ALIGNMENT, 1 << 23);
    return WarpOperation.eachLane(
        (warp, lane) ->
            warp.register(result)[lane] =
                warp.stack.allocate(lane, warp.register(sizes)[lane], alignment));
  }
}

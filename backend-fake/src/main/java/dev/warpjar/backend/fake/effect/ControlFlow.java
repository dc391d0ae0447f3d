package dev.warpjar.backend.fake.effect;

import dev.warpjar.backend.fake.decode.Operation;
import dev.warpjar.backend.fake.link.InstructionDecoding;
import dev.warpjar.backend.fake.machine.Warp;
import dev.warpjar.fake.Finding.Kind;
import java.util.List;

/** Branches, and the ways in which a thread ends or pauses. */
final class ControlFlow {
  private ControlFlow() {}

  static Operation decode(InstructionDecoding instruction) {
    instruction.take("uni");
    return switch (instruction.opcode()) {
      case "bra" -> instruction.branches().getFirst();
      case "brx" -> indexed(instruction);
      case "exit" -> (WarpOperation) Warp::exit;
      case "nanosleep" -> {
        instruction.take("u32");
        yield (WarpOperation) (warp, _) -> warp.spin.onPoll(0);
      }
      default ->
          WarpOperation.eachLane(
              (warp, lane) -> {
                throw warp.fault(
                    Kind.ASSERTION,
                    lane,
                    warp.block.grid.lacksWorkspace()
                        ? "aborts the kernel. A kernel that syncs its grid needs a cooperative launch"
                        : "aborts the kernel. Find what led it there");
              });
    };
  }

  private static Operation indexed(InstructionDecoding instruction) {
    instruction.take("idx");
    int indexes = instruction.source(0, "u32");
    List<Operation> branches = instruction.branches();
    return WarpOperation.eachLane(
        (warp, lane) -> {
          long index = warp.register(indexes)[lane] & 0xFFFF_FFFFL;
          if (index >= branches.size()) {
            throw warp.fault(
                Kind.ILLEGAL_INSTRUCTION,
                lane,
                "takes target %d of %d. Check the index".formatted(index, branches.size()));
          }
          branches.get((int) index).execute(warp, 1 << lane);
        });
  }
}

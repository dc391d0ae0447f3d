package dev.warpjar.backend.fake.effect;

import dev.warpjar.backend.fake.decode.Operation;
import dev.warpjar.backend.fake.link.InstructionDecoding;
import dev.warpjar.backend.fake.machine.Barriers;
import dev.warpjar.backend.fake.machine.Barriers.Reduction;
import dev.warpjar.backend.fake.machine.Collective;
import dev.warpjar.backend.fake.machine.Threads;
import java.util.function.LongBinaryOperator;

/** {@code bar} and {@code barrier}. */
final class BlockBarrier {
  private BlockBarrier() {}

  static Operation decode(InstructionDecoding instruction) {
    if (instruction.take("cluster")) {
      return ClusterInstructions.barrier(instruction);
    }
    if (instruction.take("warp")) {
      instruction.takeOne("sync");
      int members = instruction.source(0, "b32");
      return Votes.collective(new Collective("bar.warp", members, members, BlockBarrier::syncWarp));
    }
    instruction.take("cta");
    boolean aligned = instruction.take("aligned") || instruction.opcode().equals("bar");
    String action = instruction.takeOne("sync", "arrive", "red");
    Reduction reduction = action.equals("red") ? reduction(instruction) : null;
    int first = reduction == null ? 0 : 1;
    int barriers = instruction.source(first, "u32");
    int counts =
        instruction.operandCount() > 2 * first + 1
            ? instruction.source(first + 1, "u32")
            : instruction.constant(Barriers.WHOLE_BLOCK);
    var use =
        new Barriers.Use(
            !action.equals("arrive"),
            aligned,
            reduction,
            instruction.bypasses(),
            instruction.copies());
    return (WarpOperation)
        (warp, lanes) -> {
          int lane = Integer.numberOfTrailingZeros(lanes);
          int barrier = (int) warp.register(barriers)[lane];
          warp.barriers.arrive(warp, lanes, barrier, (int) warp.register(counts)[lane], use);
        };
  }

  private static void syncWarp(Threads warp, int lanes, int group, long[] values) {
    // Lanes that meet from different positions complete in turn, and the first turn orders all.
    if ((lanes & Integer.lowestOneBit(group)) != 0) {
      warp.observer().onWarpSync(group);
    }
  }

  private static Reduction reduction(InstructionDecoding instruction) {
    LongBinaryOperator result =
        switch (instruction.takeOne("popc", "and", "or")) {
          case "popc" -> (votes, _) -> votes;
          case "and" -> (votes, threads) -> votes == threads ? 1 : 0;
          default -> (votes, _) -> votes > 0 ? 1 : 0;
        };
    instruction.takeOne("u32", "pred");
    int predicate = instruction.source(instruction.operandCount() - 1, "pred");
    return new Reduction(predicate, instruction.destination(0), result);
  }
}

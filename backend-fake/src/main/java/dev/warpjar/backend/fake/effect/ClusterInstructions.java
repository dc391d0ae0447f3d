package dev.warpjar.backend.fake.effect;

import dev.warpjar.backend.fake.code.SharedLayout;
import dev.warpjar.backend.fake.decode.Operation;
import dev.warpjar.backend.fake.link.InstructionDecoding;
import dev.warpjar.backend.fake.memory.Space;

/** {@code barrier.cluster}, {@code mapa} and {@code getctarank}. */
final class ClusterInstructions {
  private static final long LOW_WORD = 0xFFFF_FFFFL;

  private ClusterInstructions() {}

  static WarpOperation barrier(InstructionDecoding instruction) {
    instruction.take("aligned");
    boolean releases = !instruction.takeAny("release", "acquire", "relaxed").equals("relaxed");
    return instruction.takeOne("arrive", "wait").equals("arrive")
        ? (warp, lanes) -> warp.clusterBarrier.arrive(warp, lanes, releases)
        : (warp, lanes) -> warp.clusterBarrier.await(warp, lanes);
  }

  static Operation mapAddress(InstructionDecoding instruction) {
    if (!instruction.sharedLayout().hasRoomForRanks()) {
      throw InstructionSet.absent("addresses in other blocks for over 126 shared variables");
    }
    long window = takeWindow(instruction);
    int result = instruction.destination(0);
    int addresses = instruction.source(1, instruction.takeOne("u32", "u64"));
    int ranks = instruction.source(2, "u32");
    return WarpOperation.eachLane(
        (warp, lane) -> {
          // Code computes addresses that it never uses, so a wrong rank is found at the access.
          int rank = (int) Math.min(warp.register(ranks)[lane] & LOW_WORD, 30);
          warp.register(result)[lane] =
              window + warp.block.addressIn(rank, warp.register(addresses)[lane] - window);
        });
  }

  static Operation rankOfAddress(InstructionDecoding instruction) {
    long window = takeWindow(instruction);
    int result = instruction.destination(0);
    int addresses = instruction.source(1, instruction.takeOne("u32", "u64"));
    return WarpOperation.eachLane(
        (warp, lane) -> {
          long rank = SharedLayout.rankAt((warp.register(addresses)[lane] - window) & LOW_WORD);
          warp.register(result)[lane] = rank < 0 ? warp.block.rank : rank;
        });
  }

  private static long takeWindow(InstructionDecoding instruction) {
    return instruction.takeSpace() == Space.GENERIC ? Space.SHARED.window : 0;
  }
}

package dev.warpjar.backend.fake.effect;

import dev.warpjar.backend.fake.compute.ValueInstructions;
import dev.warpjar.backend.fake.decode.Operation;
import dev.warpjar.backend.fake.decode.UnsupportedInstruction;
import dev.warpjar.backend.fake.link.InstructionDecoding;

/** Finds an instruction's family. */
public final class InstructionSet {
  private InstructionSet() {}

  /**
   * Decodes any instruction.
   *
   * @throws UnsupportedInstruction if the fake lacks it
   */
  public static Operation decode(InstructionDecoding instruction) {
    return switch (instruction.opcode()) {
      case "mov" -> Moves.move(instruction);
      case "cvta" -> Moves.convertAddress(instruction);
      case "isspacep" -> Moves.testSpace(instruction);
      case "ld", "ldu" -> Load.decode(instruction);
      case "st" ->
          instruction.take("async") ? CountedStore.decode(instruction) : Store.decode(instruction);
      case "atom", "red" ->
          instruction.take("async") ? CountedStore.decode(instruction) : Atomic.decode(instruction);
      case "membar", "fence" -> Orderings.fence(instruction);
      case "cp" ->
          instruction.take("bulk") ? BulkCopy.decode(instruction) : AsyncCopy.decode(instruction);
      case "mbarrier" -> MemoryBarrier.decode(instruction);
      case "bra", "brx", "exit", "trap", "brkpt", "nanosleep" -> ControlFlow.decode(instruction);
      case "call", "ret", "alloca", "stacksave", "stackrestore" -> Calls.decode(instruction);
      case "bar", "barrier" -> BlockBarrier.decode(instruction);
      case "shfl" -> Shuffle.decode(instruction);
      case "vote", "match", "redux", "elect", "activemask" -> Votes.decode(instruction);
      case "prefetch",
          "prefetchu",
          "applypriority",
          "discard",
          "createpolicy",
          "pmevent",
          "setmaxnreg" ->
          hint(instruction);
      case "griddepcontrol" -> Orderings.dependency(instruction);
      case "tex", "tld4", "txq", "suld", "sust", "sured", "suq", "istypep" ->
          throw absent("textures and surfaces");
      case "wgmma" -> WarpgroupProduct.decode(instruction);
      case "tensormap" -> TensorMapChanges.decode(instruction);
      case "mapa" -> ClusterInstructions.mapAddress(instruction);
      case "getctarank" -> ClusterInstructions.rankOfAddress(instruction);
      case "tcgen05" -> throw absent("tensor memory (tcgen05)");
      case "clusterlaunchcontrol" -> throw absent("cancelling of clusters");
      default -> ValueInstructions.decode(instruction);
    };
  }

  static UnsupportedInstruction absent(String feature) {
    return new UnsupportedInstruction("the fake device has no " + feature);
  }

  /** Decodes an instruction that changes only how fast a GPU runs. */
  private static Operation hint(InstructionDecoding instruction) {
    instruction.takePrefixed("");
    return (_, _) -> {};
  }
}

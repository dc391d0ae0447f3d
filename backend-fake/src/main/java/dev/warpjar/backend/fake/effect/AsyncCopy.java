package dev.warpjar.backend.fake.effect;

import dev.warpjar.backend.fake.code.Access;
import dev.warpjar.backend.fake.code.Ordering;
import dev.warpjar.backend.fake.decode.Operation;
import dev.warpjar.backend.fake.decode.UnsupportedInstruction;
import dev.warpjar.backend.fake.link.InstructionDecoding;
import dev.warpjar.backend.fake.machine.Warp;
import dev.warpjar.backend.fake.memory.Space;
import dev.warpjar.fake.Finding.Kind;

/** {@code cp.async}: reads global memory at once, and writes shared memory when it is awaited. */
record AsyncCopy(Access to, Access from, int bytes, int limit, boolean limitIsPredicate)
    implements WarpOperation {

  static Operation decode(InstructionDecoding instruction) {

    instruction.takeOne("async");
    return switch (instruction.takeOne(
        "ca", "cg", "commit_group", "wait_group", "wait_all", "mbarrier")) {
      case "commit_group" -> (WarpOperation) (warp, lanes) -> warp.copies.commit(lanes);
      case "wait_group" -> await((int) instruction.integer(0));
      case "wait_all" -> await(-1);
      case "mbarrier" -> MemoryBarrier.arrivalOfCopies(instruction);
      default -> copy(instruction);
    };
  }

  private static WarpOperation await(int groupsLeft) {
    return (warp, lanes) -> warp.copies.await(lanes, groupsLeft);
  }

  private static Operation copy(InstructionDecoding instruction) {
    int operands = instruction.operandCount() - (instruction.take("L2::cache_hint") ? 1 : 0);
    instruction.takePrefixed("L2::");
    Access to = instruction.access(0, instruction.takeSpace(), Ordering.WEAK);
    Access from = instruction.access(1, instruction.takeSpace(), Ordering.WEAK);
    long bytes = instruction.integer(2);
    if (to.space() != Space.SHARED || (bytes != 4 && bytes != 8 && bytes != 16)) {
      throw new UnsupportedInstruction("it must copy 4, 8 or 16 bytes to shared memory");
    }
    return operands > 3
        ? new AsyncCopy(
            to, from, (int) bytes, instruction.source(3, "u32"), instruction.isPredicate(3))
        : new AsyncCopy(to, from, (int) bytes, instruction.constant(bytes), false);
  }

  @Override
  public void run(Warp warp, int lanes) {
    CopyInFlight copy = new CopyInFlight(warp, bytes);
    int whole = 0;
    for (int rest = lanes; rest != 0; rest &= rest - 1) {
      int lane = Integer.numberOfTrailingZeros(rest);
      int length = sourceBytes(warp, lane);
      copy.aim(
          lane,
          to.addressOf(warp, lane),
          length == 0 ? CopyInFlight.ZEROS : from.addressOf(warp, lane));
      if (length == bytes) {
        whole |= 1 << lane;
      } else if (length > 0) {
        copy.readPart(from, lane, length);
      }
    }
    copy.read(from, whole);
    copy.start(lanes);
  }

  private int sourceBytes(Warp warp, int lane) {
    int value = (int) warp.register(limit)[lane];
    if (limitIsPredicate) {
      return value != 0 ? 0 : bytes;
    }
    if (value < 0 || value > bytes) {
      throw warp.fault(
          Kind.ILLEGAL_INSTRUCTION,
          lane,
          "copies %d bytes from a source of %d. Make the source no larger".formatted(bytes, value));
    }
    return value;
  }
}

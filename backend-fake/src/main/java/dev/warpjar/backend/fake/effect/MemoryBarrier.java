package dev.warpjar.backend.fake.effect;

import dev.warpjar.backend.fake.code.Access;
import dev.warpjar.backend.fake.code.Ordering;
import dev.warpjar.backend.fake.code.Program;
import dev.warpjar.backend.fake.decode.Operation;
import dev.warpjar.backend.fake.link.InstructionDecoding;
import dev.warpjar.backend.fake.machine.Threads;
import dev.warpjar.backend.fake.machine.Transfer;
import dev.warpjar.backend.fake.memory.Page;
import dev.warpjar.backend.fake.memory.Space;
import dev.warpjar.fake.Finding.Kind;

/** {@code mbarrier}: a barrier whose whole state is eight bytes of shared memory. */
final class MemoryBarrier {
  private static final Ordering RELEASING =
      new Ordering(Ordering.Scope.BLOCK, true, Ordering.Acquire.NEVER);
  private static final Ordering RELAXED =
      new Ordering(Ordering.Scope.BLOCK, false, Ordering.Acquire.NEVER);

  /** What one lane does to the state, given the value of the instruction's operand. */
  private interface Change {
    BarrierState apply(BarrierState state, int operand);
  }

  private MemoryBarrier() {}

  static Operation decode(InstructionDecoding instruction) {
    String action = instruction.modifiers().isEmpty() ? "" : instruction.modifiers().getFirst();
    instruction.takeOne(
        "init",
        "inval",
        "arrive",
        "arrive_drop",
        "expect_tx",
        "complete_tx",
        "test_wait",
        "try_wait",
        "pending_count");
    instruction.takeOne("b64");
    boolean relaxed = instruction.takeAny("release", "acquire", "relaxed").equals("relaxed");
    instruction.takeAny("cta", "cluster");
    return switch (action) {
      case "init" -> initialize(instruction);
      case "inval" -> {
        Access access = instruction.access(0, instruction.takeSpace(), RELAXED);
        yield WarpOperation.eachLane(
            (warp, lane) -> warp.memory.store(access, lane, Long.BYTES, 0));
      }
      case "arrive", "arrive_drop" -> arrive(instruction, action.equals("arrive_drop"), relaxed);
      case "expect_tx", "complete_tx" -> {
        int sign = action.equals("expect_tx") ? 1 : -1;
        yield update(
            instruction.access(0, instruction.takeSpace(), RELAXED),
            Program.SINK,
            instruction.source(1, "u32"),
            (state, bytes) -> state.after(0, 0, sign * bytes));
      }
      case "pending_count" -> {
        int result = instruction.destination(0);
        int states = instruction.source(1, "b64");
        yield WarpOperation.eachLane(
            (warp, lane) ->
                warp.register(result)[lane] =
                    BarrierState.of(warp.register(states)[lane]).pending());
      }
      default -> test(instruction);
    };
  }

  /**
   * Decodes the rest of {@code cp.async.mbarrier.arrive}. It arrives at once, and the copies land
   * when a thread sees the phase end.
   */
  static Operation arrivalOfCopies(InstructionDecoding instruction) {
    instruction.takeOne("arrive");
    instruction.takeOne("b64");
    // Without .noinc, the instruction adds the arrival that it then makes.
    int count = instruction.constant(instruction.take("noinc") ? 1 : 0);
    Access access = instruction.access(0, instruction.takeSpace(), RELEASING);
    WarpOperation arrival =
        update(access, Program.SINK, count, (state, arrivals) -> state.after(arrivals, 0, 0));
    WarpOperation tracking =
        WarpOperation.eachLane(
            (warp, lane) -> warp.copies.track(lane, (int) access.addressOf(warp, lane)));
    return (WarpOperation)
        (warp, lanes) -> {
          tracking.run(warp, lanes);
          arrival.run(warp, lanes);
        };
  }

  private static Operation initialize(InstructionDecoding instruction) {
    Space space = instruction.takeSpace();
    Access access = instruction.access(0, space, RELAXED);
    // As a plain write, it races with another block's arrival that comes too soon.
    Access inCluster = instruction.access(0, space, Ordering.WEAK);
    int counts = instruction.source(1, "u32");
    return WarpOperation.eachLane(
        (warp, lane) -> {
          int count = (int) warp.register(counts)[lane];
          if (count < 1 || count > BarrierState.MAX_COUNT) {
            throw warp.fault(
                Kind.ILLEGAL_INSTRUCTION,
                lane,
                "expects %d arrivals. Give 1 to %d".formatted(count, BarrierState.MAX_COUNT));
          }
          warp.memory.store(
              warp.block.cluster.length > 1 ? inCluster : access,
              lane,
              Long.BYTES,
              new BarrierState(0, count, count, 0).bits());
        });
  }

  private static Operation arrive(InstructionDecoding instruction, boolean drops, boolean relaxed) {
    instruction.take("noComplete");
    boolean expectsBytes = instruction.take("expect_tx");
    return update(
        instruction.access(1, instruction.takeSpace(), relaxed ? RELAXED : RELEASING),
        instruction.destination(0),
        instruction.operandCount() > 2 ? instruction.source(2, "u32") : instruction.constant(1),
        (state, operand) -> {
          int arrivals = expectsBytes ? 1 : operand;
          return state.after(arrivals, drops ? arrivals : 0, expectsBytes ? operand : 0);
        });
  }

  private static WarpOperation update(Access access, int result, int operands, Change change) {
    Transfer transfer =
        (warp, page, offsets, lanes) -> {
          for (int rest = lanes; rest != 0; rest &= rest - 1) {
            int lane = Integer.numberOfTrailingZeros(rest);
            BarrierState before = BarrierState.of(page.get(offsets[lane], Long.BYTES));
            BarrierState after = change.apply(before, (int) warp.register(operands)[lane]);
            if (before.expected() == 0
                || before.bits() == Page.POISON
                || after.pending() < 0
                || after.expected() < 0) {
              throw misuse(warp, lane);
            }
            ByteCounts.at(warp, lane, page, offsets[lane]).change(before, after);
            warp.register(result)[lane] = before.bits();
          }
          return lanes;
        };
    return (warp, lanes) ->
        warp.memory.access(access, Access.Mode.UPDATE, Long.BYTES, lanes, transfer);
  }

  private static RuntimeException misuse(Threads warp, int lane) {
    return warp.fault(
        Kind.ILLEGAL_INSTRUCTION,
        lane,
        "makes an arrival that the barrier does not expect. Initialize it with the right count");
  }

  private static Operation test(InstructionDecoding instruction) {
    boolean byParity = instruction.take("parity");
    Access access = instruction.access(1, instruction.takeSpace(), RELAXED);
    int result = instruction.destination(0);
    int awaited = instruction.source(2, byParity ? "u32" : "b64");
    Transfer transfer =
        (warp, page, offsets, lanes) -> {
          int landed = -1;
          for (int rest = lanes; rest != 0; rest &= rest - 1) {
            int lane = Integer.numberOfTrailingZeros(rest);
            if (offsets[lane] != landed) {
              landed = offsets[lane];
              ByteCounts.at(warp, lane, page, landed).onPoll();
            }
            long operand = warp.register(awaited)[lane];
            int phase = byParity ? (int) operand & 1 : BarrierState.of(operand).phase();
            int hasEnded = BarrierState.of(page.get(offsets[lane], Long.BYTES)).phase() ^ phase;
            warp.register(result)[lane] = hasEnded;
            if (hasEnded != 0) {
              warp.observer().onPhaseSeen(page, offsets[lane], lane);
            }
          }
          return 0;
        };
    return (WarpOperation)
        (warp, lanes) -> {
          warp.memory.access(access, Access.Mode.READ, Long.BYTES, lanes, transfer);
          int signalled = 0;
          for (int rest = lanes & warp.lanesWhere(result); rest != 0; rest &= rest - 1) {
            int barrier = (int) access.addressOf(warp, Integer.numberOfTrailingZeros(rest));
            if (barrier != signalled) {
              warp.block.signalCopies(barrier);
              signalled = barrier;
            }
          }
        };
  }
}

package dev.warpjar.backend.fake.effect;

import dev.warpjar.backend.fake.code.Program;
import dev.warpjar.backend.fake.compute.AtomicArithmetic;
import dev.warpjar.backend.fake.compute.number.FloatFormat;
import dev.warpjar.backend.fake.decode.Operation;
import dev.warpjar.backend.fake.link.InstructionDecoding;
import dev.warpjar.backend.fake.machine.Collective;
import dev.warpjar.backend.fake.machine.Warp;
import java.util.function.LongBinaryOperator;

/** The collectives in which a group of lanes learns something about all its members. */
final class Votes {
  private Votes() {}

  static Operation decode(InstructionDecoding instruction) {
    if (instruction.opcode().equals("activemask")) {
      instruction.takeOne("b32");
      int result = instruction.destination(0);
      return (WarpOperation) (warp, lanes) -> warp.set(result, lanes, lanes);
    }
    instruction.takeOne("sync");
    String kind = instruction.opcode() + instruction.modifiers();
    int[] results = instruction.destinations(0);
    int result = results[0];
    int predicate = results.length > 1 ? results[1] : Program.SINK;
    int members = instruction.source(instruction.operandCount() - 1, "b32");
    int value = instruction.source(1, "b64");
    Collective.Completion completion =
        switch (instruction.opcode()) {
          case "vote" -> vote(instruction, result);
          case "match" -> match(instruction, result, predicate);
          case "redux" -> reduce(instruction, result);
          default -> elect(result, predicate);
        };
    return collective(new Collective(kind, members, value, completion));
  }

  static Operation collective(Collective collective) {
    return (lanes, mask) -> ((Warp) lanes).rendezvous.arrive(collective, mask);
  }

  private static Collective.Completion vote(InstructionDecoding instruction, int result) {
    LongBinaryOperator verdict =
        switch (instruction.takeOne("all", "any", "uni", "ballot")) {
          case "all" -> (ayes, group) -> ayes == group ? 1 : 0;
          case "any" -> (ayes, _) -> ayes != 0 ? 1 : 0;
          case "uni" -> (ayes, group) -> ayes == group || ayes == 0 ? 1 : 0;
          default -> (ayes, _) -> ayes;
        };
    instruction.takeOne("pred", "b32");
    return (warp, lanes, group, values) ->
        warp.set(result, lanes, verdict.applyAsLong(matching(group, values, 1, 1), group));
  }

  private static Collective.Completion match(
      InstructionDecoding instruction, int result, int allEqual) {
    boolean any = instruction.takeOne("any", "all").equals("any");
    long bits = instruction.takeOne("b32", "b64").equals("b32") ? 0xFFFF_FFFFL : -1;
    return (warp, lanes, group, values) -> {
      for (int rest = lanes; rest != 0; ) {
        int peers = matching(group, values, values[Integer.numberOfTrailingZeros(rest)], bits);
        warp.set(result, rest & peers, any || peers == group ? peers : 0);
        warp.set(allEqual, rest & peers, peers == group ? 1 : 0);
        rest &= ~peers;
      }
    };
  }

  private static int matching(int group, long[] values, long wanted, long bits) {
    int found = 0;
    for (int lane = 0; lane < Warp.COUNT; lane++) {
      found |= ((values[lane] ^ wanted) & bits) == 0 ? 1 << lane : 0;
    }
    return found & group;
  }

  private static Collective.Completion reduce(InstructionDecoding instruction, int result) {
    String type = instruction.takeOne("u32", "s32", "b32", "f32");
    LongBinaryOperator plain =
        AtomicArithmetic.of(
            instruction.takeOne("add", "min", "max", "and", "or", "xor"), type, false);
    boolean isFloat = type.equals("f32");
    LongBinaryOperator combine = isFloat ? onFloats(instruction, plain) : plain;
    return (warp, lanes, group, values) -> {
      long total = values[Integer.numberOfTrailingZeros(group)];
      // A float meets itself too, since a lone one also loses its sign or its NaN's payload.
      for (int rest = isFloat ? group : group & (group - 1); rest != 0; rest &= rest - 1) {
        total = combine.applyAsLong(total, values[Integer.numberOfTrailingZeros(rest)]);
      }
      warp.set(result, lanes, total);
    };
  }

  private static LongBinaryOperator onFloats(
      InstructionDecoding instruction, LongBinaryOperator pick) {
    FloatFormat f32 = FloatFormat.F32;
    long kept = instruction.take("abs") ? f32.signBit() - 1 : -1;
    boolean keepsNaN = instruction.take("NaN");
    return (a, b) ->
        keepsNaN && (f32.isNaN(a) || f32.isNaN(b))
            ? f32.nan()
            : pick.applyAsLong(a & kept, b & kept);
  }

  private static Collective.Completion elect(int leader, int isLeader) {
    return (warp, lanes, group, _) -> {
      warp.set(leader, lanes, Integer.numberOfTrailingZeros(group));
      warp.set(isLeader, lanes, 0);
      warp.set(isLeader, lanes & Integer.lowestOneBit(group), 1);
    };
  }
}

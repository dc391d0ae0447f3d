package dev.warpjar.backend.fake.effect;

import dev.warpjar.backend.fake.code.Access;
import dev.warpjar.backend.fake.code.Ordering;
import dev.warpjar.backend.fake.code.Program;
import dev.warpjar.backend.fake.compute.AtomicArithmetic;
import dev.warpjar.backend.fake.decode.Operation;
import dev.warpjar.backend.fake.link.InstructionDecoding;
import dev.warpjar.backend.fake.machine.Payload;
import dev.warpjar.backend.fake.machine.Threads;
import dev.warpjar.backend.fake.machine.Transfer;
import dev.warpjar.backend.fake.memory.Page;
import dev.warpjar.backend.fake.memory.Space;
import java.util.Arrays;
import java.util.function.LongBinaryOperator;

/** {@code atom} and {@code red}. Lanes take their turns from the lowest. */
final class Atomic implements Transfer {
  private static final int[] NO_SLOTS = {};

  private final int elementBytes;
  private final Payload payload;
  private final int[] results;
  private final int[] expected;
  private final int[] operands;
  private final LongBinaryOperator inGlobal;
  private final LongBinaryOperator inShared;

  private Atomic(
      InstructionDecoding instruction, String operation, Elements elements, int address) {
    String type = elements.type();
    elementBytes = elements.bytes();
    results = new int[elements.count()];
    Arrays.fill(results, Program.SINK);
    if (address > 0) {
      System.arraycopy(
          elements.matching(instruction.destinations(0)), 0, results, 0, results.length);
    }
    boolean compares = operation.equals("cas");
    expected = compares ? elements.matching(instruction.sources(address + 1, type)) : NO_SLOTS;
    operands = elements.matching(instruction.sources(address + (compares ? 2 : 1), type));
    boolean replaces = compares || operation.equals("exch");
    inGlobal = replaces ? (_, value) -> value : AtomicArithmetic.of(operation, type, true);
    inShared = replaces ? inGlobal : AtomicArithmetic.of(operation, type, false);
    payload = new Payload(results, operands, elementBytes, 0, false, operation.equals("exch"));
  }

  static Operation decode(InstructionDecoding instruction) {

    Ordering ordering = Orderings.take(instruction, true);
    int address = instruction.opcode().equals("atom") ? 1 : 0;
    Access access = instruction.access(address, instruction.takeSpace(), ordering);
    String operation =
        instruction.takeOne("and", "or", "xor", "cas", "exch", "add", "inc", "dec", "min", "max");
    instruction.take("noftz");
    Elements elements = Elements.take(instruction);
    Atomic atomic = new Atomic(instruction, operation, elements, address);
    return (WarpOperation)
        (warp, lanes) ->
            warp.memory.access(access, Access.Mode.UPDATE, elements.totalBytes(), lanes, atomic);
  }

  @Override
  public Payload payload() {
    return payload;
  }

  @Override
  public int move(Threads warp, Page page, int[] offsets, int lanes) {
    LongBinaryOperator update = page.space == Space.GLOBAL ? inGlobal : inShared;
    long[] old = new long[operands.length];
    int changed = 0;
    for (int rest = lanes; rest != 0; rest &= rest - 1) {
      int lane = Integer.numberOfTrailingZeros(rest);
      long difference = 0;
      for (int i = 0; i < old.length; i++) {
        old[i] = page.get(offsets[lane] + i * elementBytes, elementBytes);
        difference |= i < expected.length ? old[i] ^ warp.register(expected[i])[lane] : 0;
      }
      for (int i = 0; i < old.length && (difference & Page.lowBytes(elementBytes)) == 0; i++) {
        long value = update.applyAsLong(old[i], warp.register(operands[i])[lane]);
        changed |=
            page.change(offsets[lane] + i * elementBytes, elementBytes, value) ? 1 << lane : 0;
      }
      for (int i = 0; i < old.length; i++) {
        warp.register(results[i])[lane] = old[i];
      }
    }
    return changed;
  }
}

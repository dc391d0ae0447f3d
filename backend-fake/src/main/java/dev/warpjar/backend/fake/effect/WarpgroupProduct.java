package dev.warpjar.backend.fake.effect;

import dev.warpjar.backend.fake.code.Program;
import dev.warpjar.backend.fake.compute.WarpgroupArithmetic;
import dev.warpjar.backend.fake.link.InstructionDecoding;
import dev.warpjar.backend.fake.machine.AsyncObserver;
import dev.warpjar.backend.fake.machine.Threads;
import dev.warpjar.backend.fake.machine.Warp;
import dev.warpjar.backend.fake.machine.Warpgroup;
import dev.warpjar.fake.Finding.Kind;
import dev.warpjar.ptx.syntax.Operand;
import java.util.BitSet;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * {@code wgmma}. The product is computed at once, and only the observers know that it is still in
 * flight.
 */
final class WarpgroupProduct {
  private static final int[] IN_SHARED = {};

  private final WarpgroupArithmetic arithmetic;
  private final int[] sums;
  private final int[] factors;
  private final int leftDescriptors;
  private final int rightDescriptors;
  private final int accumulations;
  private final boolean negates;
  private final boolean transposesLeft;
  private final boolean transposesRight;
  private final boolean isGuarded;

  private WarpgroupProduct(InstructionDecoding instruction) {
    arithmetic = new WarpgroupArithmetic(instruction);
    sums = arithmetic.sumSlots(instruction);
    boolean hasRegisters = instruction.operand(1) instanceof Operand.Vector;
    factors = hasRegisters ? arithmetic.factorSlots(instruction) : IN_SHARED;
    leftDescriptors = hasRegisters ? Program.SINK : instruction.source(1, "b64");
    rightDescriptors = instruction.source(2, "b64");
    accumulations = instruction.source(3, "pred");
    negates = arithmetic.isFloat() && instruction.integer(4) * instruction.integer(5) < 0;
    boolean mayTranspose = arithmetic.factorBytes() == Short.BYTES;
    transposesLeft = mayTranspose && !hasRegisters && instruction.integer(6) != 0;
    transposesRight = mayTranspose && instruction.integer(hasRegisters ? 6 : 7) != 0;
    isGuarded = !instruction.isDebug();
  }

  static WarpOperation decode(InstructionDecoding instruction) {
    instruction.takeOne("sync");
    instruction.takeOne("aligned");
    if (instruction.take("sp")) {
      throw InstructionSet.absent("sparse wgmma");
    }
    return switch (instruction.takeOne("mma_async", "fence", "commit_group", "wait_group")) {
      case "fence" -> (_, _) -> {};
      case "commit_group" ->
          together(
              instruction,
              (warp, lanes) ->
                  warp.observer().async().onCommit(AsyncObserver.Group.PRODUCTS, lanes));
      case "wait_group" -> {
        int left = (int) instruction.integer(0);
        yield together(
            instruction,
            (warp, lanes) ->
                warp.observer().async().onWait(AsyncObserver.Group.PRODUCTS, lanes, left));
      }
      default -> {
        WarpgroupProduct product = new WarpgroupProduct(instruction);
        yield (warp, lanes) -> warp.warpgroup.arrive(warp, lanes, product::run);
      }
    };
  }

  private static WarpOperation together(InstructionDecoding instruction, WarpOperation operation) {
    instruction.converge();
    return operation;
  }

  private void run(List<Threads> warps) {
    SharedMatrix right =
        read((Warp) warps.getFirst(), rightDescriptors, 0, arithmetic.columns(), transposesRight);
    WarpgroupArithmetic.ByColumns byRight = arithmetic.by(right.lines, negates);
    for (Threads each : warps) {
      if (each instanceof Warp warp && warp.isObserved()) {
        warp.observer().async().onProductStart();
      }
    }
    for (Threads each : warps) {
      Warp warp = (Warp) each;
      requireUniform(warp, warps.getFirst().register(rightDescriptors)[0]);
      int firstRow = warp.index % Warpgroup.WARPS * WarpgroupArithmetic.ROWS;
      SharedMatrix left =
          factors.length > 0
              ? null
              : read(warp, leftDescriptors, firstRow, WarpgroupArithmetic.ROWS, transposesLeft);
      boolean accumulates = warp.register(accumulations)[0] != 0;
      byRight.multiply(
          left == null ? arithmetic.rows(warp, factors) : left.lines, warp, sums, accumulates);
      if (warp.isObserved()) {
        tell(warp.observer().async(), left, right, accumulates);
      }
    }
  }

  private void requireUniform(Warp warp, long descriptor) {
    for (int lane = 0; lane < Warp.COUNT; lane++) {
      if (warp.register(rightDescriptors)[lane] != descriptor) {
        throw warp.fault(
            Kind.ILLEGAL_INSTRUCTION,
            lane,
            "has another descriptor of B than the warpgroup's first thread. Give all 128 threads the same");
      }
    }
  }

  private SharedMatrix read(
      Warp warp, int descriptors, int first, int count, boolean isTransposed) {
    return new SharedMatrix(
        warp, warp.register(descriptors)[0], first, count, arithmetic.factorBytes(), isTransposed);
  }

  private void tell(
      AsyncObserver observer,
      @Nullable SharedMatrix left,
      SharedMatrix right,
      boolean accumulates) {

    right.tell(observer);
    if (left != null) {
      left.tell(observer);
    }
    observer.onProduct(
        new AsyncObserver.Product(
            sums,
            arithmetic.sumBits(),
            factors,
            accumulates,
            isGuarded,
            left == null ? new BitSet() : left.spoiledLines,
            right.spoiledLines,
            Math.max(right.unwritten, left == null ? -1 : left.unwritten)));
  }
}

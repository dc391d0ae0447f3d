package dev.warpjar.backend.fake.isa;

import dev.warpjar.backend.fake.decode.Decoding;
import dev.warpjar.backend.fake.decode.Lanes;
import dev.warpjar.backend.fake.decode.MemoryOperand;

/** The matrix in memory that {@code wmma} loads or stores. Each lane touches only its own cells. */
final class StoredMatrix {
  private static final int NO_STRIDE = -1;
  private static final int ROW_ALIGNMENT = 16;

  private final Fragment fragment;
  private final MemoryOperand memory;
  private final int strideSlot;
  private final int bits;

  /** Takes a fragment whose rows are those in memory. */
  StoredMatrix(Decoding in, int addressOperand, Fragment fragment) {
    boolean hasStride = in.operandCount() > 2;
    Operands.requireCount(in, hasStride ? 3 : 2);
    this.fragment = fragment;
    this.memory = in.memory(addressOperand);
    this.strideSlot = hasStride ? in.source(2, "u32") : NO_STRIDE;
    this.bits = fragment.type().bits();
    in.converge();
  }

  void load(Lanes lanes, int[] slots, int mask) {
    long[] matrix = new long[fragment.rows() * fragment.columns()];
    forEachCell(
        lanes,
        mask,
        (lane, cell, bitOffset) ->
            matrix[cell] =
                memory.load(lanes, lane, bitOffset >> 3, Math.ceilDiv(bits, 8)) >> (bitOffset & 7));
    fragment.scatter(matrix, lanes, slots, mask);
  }

  void store(Lanes lanes, int[] slots, int mask) {
    long[] matrix = fragment.gather(lanes, slots);
    forEachCell(
        lanes,
        mask,
        (lane, cell, bitOffset) ->
            memory.store(lanes, lane, bitOffset >> 3, bits / 8, matrix[cell]));
  }

  private interface CellAccess {
    void at(int lane, int cell, long bitOffset);
  }

  private void forEachCell(Lanes lanes, int mask, CellAccess access) {
    int columns = fragment.columns();
    int alignment = Math.clamp(columns * bits / 8, 1, ROW_ALIGNMENT);
    for (int rest = mask; rest != 0; rest &= rest - 1) {
      int lane = Integer.numberOfTrailingZeros(rest);
      long stride = strideSlot == NO_STRIDE ? columns : (int) lanes.register(strideSlot)[lane];
      memory.requireAligned(lanes, lane, 0, alignment);
      memory.requireAligned(lanes, lane, stride * bits / 8, alignment);
      for (int element = 0; element < fragment.elements(); element++) {
        int cell = fragment.cell(lane, element);
        access.at(lane, cell, (cell / columns * stride + cell % columns) * bits);
      }
    }
  }
}

package dev.warpjar.backend.fake.compute;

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
    forEachPiece(lanes, slots, mask, memory::load);
  }

  void store(Lanes lanes, int[] slots, int mask) {
    forEachPiece(lanes, slots, mask, memory::store);
  }

  private interface Move {
    void of(Lanes lanes, int mask, long[] addresses, int bytes, int slot, int shift);
  }

  /** A piece is an element, or a byte of smaller ones. Registers beyond the fragment repeat it. */
  private void forEachPiece(Lanes lanes, int[] slots, int mask, Move move) {
    int columns = fragment.columns();
    long[] starts = memory.addresses(lanes);
    long[] strides = strides(lanes, mask);
    long[] addresses = new long[Lanes.COUNT];
    int perRegister = fragment.elements() / fragment.registers();
    for (int i = 0; i < slots.length * perRegister; i += Math.ceilDiv(Byte.SIZE, bits)) {
      for (int lane = 0; lane < Lanes.COUNT; lane++) {
        int cell = fragment.cell(lane, i % fragment.elements());
        long element = cell / columns * strides[lane] + cell % columns;
        addresses[lane] = starts[lane] + ((element * bits) >> 3);
      }
      move.of(
          lanes,
          mask,
          addresses,
          Math.ceilDiv(bits, Byte.SIZE),
          slots[i / perRegister],
          i % perRegister * bits);
    }
  }

  /** Returns each lane's elements from row to row, and faults unless its rows are aligned. */
  private long[] strides(Lanes lanes, int mask) {
    int alignment = Math.clamp(fragment.columns() * bits / 8, 1, ROW_ALIGNMENT);
    long[] strides = new long[Lanes.COUNT];
    for (int rest = mask; rest != 0; rest &= rest - 1) {
      int lane = Integer.numberOfTrailingZeros(rest);
      strides[lane] =
          strideSlot == NO_STRIDE ? fragment.columns() : (int) lanes.register(strideSlot)[lane];
      memory.requireAligned(lanes, lane, 0, alignment);
      memory.requireAligned(lanes, lane, strides[lane] * bits / 8, alignment);
    }
    return strides;
  }
}

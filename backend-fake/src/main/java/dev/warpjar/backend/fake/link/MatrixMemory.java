package dev.warpjar.backend.fake.link;

import dev.warpjar.backend.fake.code.Access;
import dev.warpjar.backend.fake.decode.Lanes;
import dev.warpjar.backend.fake.decode.MemoryOperand;
import dev.warpjar.backend.fake.machine.MemoryPort;
import dev.warpjar.backend.fake.machine.Payload;
import dev.warpjar.backend.fake.machine.Threads;
import dev.warpjar.backend.fake.machine.Transfer;
import dev.warpjar.backend.fake.machine.Warp;
import dev.warpjar.backend.fake.memory.Page;
import java.util.Arrays;

/** Moves the pieces of a matrix as ordinary accesses of the lanes that hold them. */
record MatrixMemory(Access access) implements MemoryOperand {
  @Override
  public long[] addresses(Lanes lanes) {
    long[] addresses = new long[Lanes.COUNT];
    Arrays.setAll(addresses, lane -> access.addressOf(lanes, lane));
    return addresses;
  }

  @Override
  public void requireAligned(Lanes lanes, int lane, long offset, int bytes) {
    ((Warp) lanes).memory.requireAligned(access.plus(offset), lane, bytes);
  }

  @Override
  public void load(Lanes lanes, int mask, long[] addresses, int bytes, int slot, int shift) {
    MemoryPort memory = ((Warp) lanes).memory;
    memory.access(
        memory.at(access.space(), addresses),
        Access.Mode.READ,
        bytes,
        mask,
        new Piece(Payload.ofLoad(new int[] {slot}, bytes, shift, false)));
  }

  @Override
  public void store(Lanes lanes, int mask, long[] addresses, int bytes, int slot, int shift) {
    MemoryPort memory = ((Warp) lanes).memory;
    memory.access(
        memory.at(access.space(), addresses),
        Access.Mode.WRITE,
        bytes,
        mask,
        new Piece(Payload.ofStore(new int[] {slot}, bytes, shift)));
  }

  private record Piece(Payload payload) implements Transfer {
    @Override
    public int move(Threads warp, Page page, int[] offsets, int lanes) {
      boolean loads = payload.loaded().length > 0;
      long[] values = warp.register(loads ? payload.loaded()[0] : payload.stored()[0]);
      int bytes = payload.elementBytes();
      int shift = payload.shift();
      int changed = 0;
      for (int rest = lanes; rest != 0; rest &= rest - 1) {
        int lane = Integer.numberOfTrailingZeros(rest);
        if (loads) {
          values[lane] =
              (values[lane] & ~(-1L << shift))
                  | (page.get(offsets[lane], bytes) & Page.lowBytes(bytes)) << shift;
        } else {
          changed |= page.change(offsets[lane], bytes, values[lane] >>> shift) ? 1 << lane : 0;
        }
      }
      return changed;
    }
  }
}

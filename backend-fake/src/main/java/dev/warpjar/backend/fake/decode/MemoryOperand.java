package dev.warpjar.backend.fake.decode;

/** An instruction's {@code [address]}, from which the lanes reach the pieces of a matrix. */
public interface MemoryOperand {
  /** Returns the address that each lane gives. */
  long[] addresses(Lanes lanes);

  /** Faults unless a lane's address plus an offset is a multiple of a power of two. */
  void requireAligned(Lanes lanes, int lane, long offset, int bytes);

  /**
   * Reads 1, 2, 4 or 8 bytes at each lane's address into a slot, from one of its bits on. The bits
   * below that stay, and those above become zeros.
   */
  void load(Lanes lanes, int mask, long[] addresses, int bytes, int slot, int shift);

  /** Writes 1, 2, 4 or 8 bytes of a slot, from one of its bits on, at each lane's address. */
  void store(Lanes lanes, int mask, long[] addresses, int bytes, int slot, int shift);
}

package dev.warpjar.backend.fake.decode;

/** An instruction's {@code [address]}, for reading and writing one lane at a time, with checks. */
public interface MemoryOperand {
  /** Reads 1, 2, 4 or 8 bytes at an offset from a lane's address, and extends them with zeros. */
  long load(Lanes lanes, int lane, long offset, int bytes);

  /** Writes the low 1, 2, 4 or 8 bytes of a value at an offset from a lane's address. */
  void store(Lanes lanes, int lane, long offset, int bytes, long value);

  /** Faults unless a lane's address plus an offset is a multiple of a power of two. */
  void requireAligned(Lanes lanes, int lane, long offset, int bytes);
}

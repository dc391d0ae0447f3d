package dev.warpjar.backend.fake.code;

import dev.warpjar.backend.fake.decode.Lanes;
import dev.warpjar.backend.fake.memory.Space;

/**
 * An instruction's {@code [slot + offset]}.
 *
 * @param addressMask the bits of the sum that count: 32 or 64
 * @param staysInBlock whether it must not reach the shared memory of the cluster's other blocks
 */
public record Access(
    Space space, int slot, long offset, long addressMask, Ordering ordering, boolean staysInBlock) {
  public Access(Space space, int slot, long offset, long addressMask, Ordering ordering) {
    this(space, slot, offset, addressMask, ordering, false);
  }

  /** What an access does to memory. */
  public enum Mode {
    READ("reads"),
    WRITE("writes"),
    UPDATE("updates");

    public final String verb;

    Mode(String verb) {
      this.verb = verb;
    }
  }

  /** Returns a lane's address, in the access's own space. */
  public long addressOf(Lanes warp, int lane) {
    return (warp.register(slot)[lane] + offset) & addressMask;
  }

  /** Returns the same access, some bytes further on. */
  public Access plus(long bytes) {
    return bytes == 0
        ? this
        : new Access(space, slot, offset + bytes, addressMask, ordering, staysInBlock);
  }

  public Access withinBlock() {
    return new Access(space, slot, offset, addressMask, ordering, true);
  }
}

package dev.warpjar.backend.fake.check.value;

import dev.warpjar.backend.fake.code.DataFlow.Value;
import dev.warpjar.backend.fake.code.Program;
import dev.warpjar.backend.fake.decode.Lanes;
import dev.warpjar.backend.fake.machine.Threads;
import dev.warpjar.fake.Finding.Kind;
import java.util.Arrays;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** The undefined bits of a warp's registers. While there are any, the warp's steps are followed. */
final class Shadows {
  private static final int REASON = 1;

  private final Threads warp;
  private final int[] lanesBySlot;
  private final int[] gapsBySlot;
  private final long[] @Nullable [] bitsBySlot;
  private final @Nullable Origin[] origins;
  private int undefinedSlots;

  /** A slot beyond the program's, for what lanes leave at a collective. */
  final int left;

  Shadows(Threads warp) {
    this.warp = warp;
    left = warp.block.grid.program.slots().size();
    lanesBySlot = new int[left + 1];
    gapsBySlot = new int[left + 1];
    bitsBySlot = new long[left + 1][];
    origins = new Origin[left + 1];
  }

  boolean isEmpty() {
    return undefinedSlots == 0;
  }

  void clear() {
    if (!isEmpty()) {
      Arrays.fill(lanesBySlot, 0);
      undefinedSlots = 0;
      warp.follow(REASON, false);
    }
  }

  /** Returns the lanes in which a slot has an undefined bit. */
  int lanes(int slot) {
    return slot == Value.NUMBER ? 0 : lanesBySlot[slot];
  }

  /** Returns those of the lanes whose undefined bits are only a gap, such as a struct's padding. */
  int gaps(int slot) {
    return slot == Value.NUMBER ? 0 : gapsBySlot[slot] & lanesBySlot[slot];
  }

  long bits(int slot, int lane) {
    return (lanes(slot) >>> lane & 1) == 0 ? 0 : Objects.requireNonNull(bitsBySlot[slot])[lane];
  }

  long bits(Value value, int lane) {
    return bits(value.slot(), lane) & value.bits();
  }

  /** Returns the origin of a slot that has undefined bits. */
  Origin origin(int slot) {
    return Objects.requireNonNull(origins[slot]);
  }

  void define(int slot, int lanes) {
    setLanes(slot, lanesBySlot[slot] & ~lanes);
  }

  /** Sets the undefined bits of one lane, which may be none. */
  void set(int slot, int lane, long undefined, boolean isGap, Origin origin) {
    if (undefined == 0 || slot == Program.SINK) {
      define(slot, 1 << lane);
      return;
    }
    long[] bits = bitsBySlot[slot];
    if (bits == null) {
      warp.block.grid.reserve((long) Lanes.COUNT * Long.BYTES);
      bits = new long[Lanes.COUNT];
      bitsBySlot[slot] = bits;
    }
    bits[lane] = undefined;
    gapsBySlot[slot] = isGap ? gapsBySlot[slot] | 1 << lane : gapsBySlot[slot] & ~(1 << lane);
    origins[slot] = origin;
    setLanes(slot, lanesBySlot[slot] | 1 << lane);
  }

  private void setLanes(int slot, int lanes) {
    undefinedSlots += (lanes == 0 ? 0 : 1) - (lanesBySlot[slot] == 0 ? 0 : 1);
    lanesBySlot[slot] = lanes;
    warp.follow(REASON, !isEmpty());
  }

  /** Reports a use of a slot by some lanes, if it is undefined in any of them. */
  void requireDefined(int slot, int lanes, String use) {
    int undefined = lanes(slot) & lanes;
    if (undefined != 0) {
      Origin origin = origin(slot);
      warp.report(
          Kind.UNINITIALIZED_READ,
          Integer.numberOfTrailingZeros(undefined),
          origin.position(),
          () -> use + " " + origin.describe());
    }
  }
}

package dev.warpjar.backend.fake.check.value;

import dev.warpjar.backend.fake.code.Access.Mode;
import dev.warpjar.backend.fake.decode.Lanes;
import dev.warpjar.backend.fake.machine.Located;
import dev.warpjar.backend.fake.machine.Payload;
import dev.warpjar.backend.fake.machine.Places;
import dev.warpjar.backend.fake.machine.Threads;
import dev.warpjar.backend.fake.memory.Allocation;
import dev.warpjar.backend.fake.memory.ByteSet;
import dev.warpjar.backend.fake.memory.Page;
import dev.warpjar.backend.fake.memory.Space;
import dev.warpjar.fake.Finding.Kind;
import org.jspecify.annotations.Nullable;

/** Passes undefined bits between a warp's registers and memory, which knows them byte by byte. */
final class Accesses {
  private final Threads warp;
  private final Shadows shadows;
  private final Spills spills;
  private @Nullable Origin lastOnStack;

  Accesses(Threads warp, Shadows shadows, Spills spills) {
    this.warp = warp;
    this.shadows = shadows;
    this.spills = spills;
  }

  void start() {
    lastOnStack = null;
  }

  /** Follows an access, and returns the lanes that were first to write bytes. */
  int follow(Mode mode, Page page, Located at, Payload payload) {
    int lacking = mode == Mode.WRITE ? 0 : lacking(page.defined, at);
    if (lacking != 0 && page.space == Space.GLOBAL && readsPresetZeros(page)) {
      lacking = 0;
    }
    if (mode == Mode.READ) {
      if (lacking != 0) {
        load(page, at, payload, lacking, structBytes(at));
      }
      return 0;
    }
    int first = 0;
    if (mode == Mode.WRITE || payload.replaces()) {
      first =
          at.isRow
              ? page.defined.addRow(at.offsets, at.bytes)
              : page.defined.addEach(at.offsets, at.lanes, at.bytes);
      lacking = 0;
    }
    if (!shadows.isEmpty()) {
      store(page, at, payload);
      for (int slot : payload.loaded()) {
        shadows.define(slot, at.lanes);
      }
    }
    if (lacking != 0) {
      load(page, at, payload, lacking, 1);
    }
    return first;
  }

  boolean readsPresetZeros(Page page) {
    Allocation array = warp.block.grid.machine.addresses().near(page.base);
    if (array == null || !array.hasPresetZeros) {
      return false;
    }
    array.areZerosReliedOn = true;
    return true;
  }

  private static int lacking(ByteSet defined, Located at) {
    return at.isRow
            && (defined.isFull() || defined.find(at.offsets[0], Lanes.COUNT * at.bytes, false) < 0)
        ? 0
        : defined.lacking(at.offsets, at.lanes, at.bytes);
  }

  /** Returns the most that the lanes' structs may be aligned to, if all read the same member. */
  private static int structBytes(Located at) {
    int first = at.offsets[Integer.numberOfTrailingZeros(at.lanes)];
    int differing = Math.max(Long.BYTES, at.bytes);
    for (int rest = at.lanes; rest != 0; rest &= rest - 1) {
      differing |= at.offsets[Integer.numberOfTrailingZeros(rest)] ^ first;
    }
    return Integer.lowestOneBit(differing);
  }

  /** Tells whether an offset lies between a defined byte and the next aligned address. */
  private static boolean isPadding(ByteSet defined, int offset, int alignment) {
    return defined.find(offset & -alignment, offset & (alignment - 1), true) >= 0;
  }

  private void load(Page page, Located at, Payload payload, int lanes, int structBytes) {
    boolean isFollowed = payload.loaded().length > 0;
    Origin origin = null;
    for (int rest = lanes; rest != 0; rest &= rest - 1) {
      int lane = Integer.numberOfTrailingZeros(rest);
      int offset = at.offsets[lane];
      boolean hasAny = page.defined.hasAny(offset, at.bytes);
      if (!hasAny
          && (!isFollowed
              || (page.space == Space.GLOBAL && !isPadding(page.defined, offset, structBytes)))) {
        warp.report(Kind.UNINITIALIZED_READ, lane, unwritten(page, lane, offset, at.bytes).deed());
        return;
      }
      for (int i = 0; i < payload.loaded().length; i++) {
        int start = offset + i * payload.elementBytes();
        int first = page.defined.find(start, payload.elementBytes(), false);
        if (first >= 0) {
          Spills.Spill spill = page.space == Space.SHARED ? spills.at(page.base + first) : null;
          Origin known =
              spill != null ? spill.origin() : page.space == Space.LOCAL ? lastOnStack : null;
          origin =
              known != null
                  ? known
                  : origin != null ? origin : unwritten(page, lane, start, payload.elementBytes());
          boolean isGap =
              spill != null
                  ? spill.isGap()
                  : isPadding(page.defined, first, structBytes)
                      || (page.space == Space.GLOBAL
                          && page.defined.hasAny(start, payload.elementBytes()));
          int slot = payload.loaded()[i];
          long undefined = undefinedBits(page.defined, start, payload) << payload.shift();
          shadows.set(slot, lane, shadows.bits(slot, lane) | undefined, isGap, origin);
        }
      }
    }
  }

  private static long undefinedBits(ByteSet defined, int start, Payload payload) {
    long bits = 0;
    for (int i = 0; i < payload.elementBytes(); i++) {
      long fill = payload.isSigned() && i == payload.elementBytes() - 1 ? -1 : 0xFF;
      bits |= defined.hasAny(start + i, 1) ? 0 : fill << (i * Byte.SIZE);
    }
    return bits;
  }

  private Origin unwritten(Page page, int lane, int offset, int bytes) {
    Space space = page.space;
    long address = offset + (space == Space.LOCAL ? -warp.stack.offsetOf(lane, 0) : page.base);
    return Origin.unwritten(warp, lane, space, address, bytes);
  }

  private void store(Page page, Located at, Payload payload) {
    int size = payload.elementBytes();
    for (int i = 0; i < payload.stored().length; i++) {
      int slot = payload.stored()[i];
      for (int rest = at.lanes & shadows.lanes(slot); rest != 0; rest &= rest - 1) {
        int lane = Integer.numberOfTrailingZeros(rest);
        long undefined = shadows.bits(slot, lane) >>> payload.shift() & Page.lowBytes(size);
        // An atomic computes with its operand, so a gap in that counts.
        boolean isGap = (shadows.gaps(slot) >>> lane & 1) != 0 && payload.loaded().length == 0;
        if (undefined != 0 && page.space == Space.GLOBAL && !isGap) {
          shadows.requireDefined(slot, 1 << lane, "stores");
        } else if (undefined != 0) {
          spill(
              page,
              at.offsets[lane] + i * size,
              size,
              undefined,
              new Spills.Spill(shadows.origin(slot), isGap));
        }
      }
    }
  }

  private void spill(Page page, int offset, int bytes, long undefined, Spills.Spill spill) {
    for (int i = 0; i < bytes; i++) {
      long bits = undefined >>> (i * Byte.SIZE) & 0xFF;
      // A byte that bit fields share with a gap counts as written.
      if (spill.isGap() ? bits == 0xFF : bits != 0) {
        page.defined.setRange(offset + i, 1, false);
      }
    }
    if (page.space == Space.SHARED) {
      spills.put(page.base + offset, bytes, spill);
    } else if (page.space == Space.LOCAL) {
      lastOnStack = spill.origin();
    }
  }

  /** Notes a copy's start, given the lanes whose bytes another copy in flight also writes. */
  void onCopy(Page page, Located at, int contested) {
    for (int rest = at.lanes; rest != 0; rest &= rest - 1) {
      int lane = Integer.numberOfTrailingZeros(rest);
      long address = page.base + at.offsets[lane];
      int bytes = at.bytes;
      if ((contested >>> lane & 1) == 0) {
        spills.forget(address, bytes);
        continue;
      }
      Origin origin =
          new Origin(
              warp.position(),
              warp,
              lane,
              () ->
                  Places.deed(warp, lane, Mode.WRITE, bytes, Space.SHARED, address)
                      + " while another copy to them is in flight, and either may land last. Wait for the first copy before the second starts");
      spills.put(address, bytes, new Spills.Spill(origin, false));
    }
  }
}

package dev.warpjar.backend.fake.check.race;

import dev.warpjar.backend.fake.check.race.Footprint.Use;
import dev.warpjar.backend.fake.code.Access.Mode;
import dev.warpjar.backend.fake.code.Ordering;
import dev.warpjar.backend.fake.decode.Lanes;
import dev.warpjar.backend.fake.machine.Located;
import dev.warpjar.backend.fake.machine.Places;
import dev.warpjar.backend.fake.machine.Threads;
import dev.warpjar.backend.fake.memory.Allocation;
import dev.warpjar.backend.fake.memory.ByteSet;
import dev.warpjar.backend.fake.memory.Page;
import dev.warpjar.backend.fake.memory.Space;
import dev.warpjar.fake.Finding.Kind;
import org.jspecify.annotations.Nullable;

/**
 * Checks a warp's global accesses against whole commands: those of other streams and the kernels
 * that it overlaps for missing waits, and its own launch for non-coherent reads.
 */
record CommandChecks(Threads owner, BlockRaces block) {
  /** Checks and notes an access, and returns the launch's footprint in its page. */
  Footprint check(Ordering ordering, Mode mode, Page page, Located at, int changed) {
    Ticket ticket = block.launch.ticket;
    Footprints footprints = Footprints.of(page);
    boolean isFirst = !footprints.isLatest(ticket);
    Footprint footprint = footprints.of(ticket);
    if (isFirst) {
      findEarlyReuse(mode, page, at);
    }
    boolean strong = ordering.isStrong();
    Use use = strong ? Use.STRONG_WRITE : mode == Mode.READ ? Use.READ : Use.WRITE;
    int using = !strong || mode == Mode.WRITE ? at.lanes : changed;
    for (int rest = footprint.hasRivals() ? at.lanes : 0; rest != 0; rest &= rest - 1) {
      int lane = Integer.numberOfTrailingZeros(rest);
      Footprint.Clash clash =
          (using >>> lane & 1) != 0 ? footprint.findClash(use, at.offsets[lane], at.bytes) : null;
      if (clash != null) {
        owner.report(Kind.MISSING_WAIT, lane, () -> deed(mode, page, at, lane) + clash.describe());
      }
      if (strong && mode != Mode.WRITE) {
        footprint.poll(at.offsets[lane], at.bytes);
      }
    }
    if (!ticket.overlapped().isEmpty()) {
      findEarlyAccess(mode, page, at, using, use);
    }
    if (block.hasLaunchedDependents && use == Use.READ) {
      add(footprint.bytes(Use.LATE_READ), at, using);
    }
    if (ordering.isNonCoherent()) {
      findStale(mode, page, at, at.lanes, footprint.bytesIfAny(Use.WRITE));
      findStale(mode, page, at, at.lanes, footprint.bytesIfAny(Use.STRONG_WRITE));
      add(footprint.bytes(Use.NON_COHERENT_READ), at, using);
    } else if (using != 0) {
      if (mode != Mode.READ) {
        findStale(mode, page, at, using, footprint.bytesIfAny(Use.NON_COHERENT_READ));
      }
      add(footprint.bytes(use), at, using);
    }
    return footprint;
  }

  private static void add(ByteSet used, Located at, int lanes) {
    if (at.isRange) {
      used.setRange(at.offsets[Integer.numberOfTrailingZeros(lanes)], at.bytes, true);
    } else if (at.isRow && lanes == Lanes.ALL) {
      used.setRange(at.offsets[0], Lanes.COUNT * at.bytes, true);
    } else {
      used.addAll(at.offsets, lanes, at.bytes);
    }
  }

  private void findEarlyAccess(Mode mode, Page page, Located at, int lanes, Use use) {
    BlockClocks clocks = block.clocks;
    for (int rest = lanes; rest != 0; rest &= rest - 1) {
      int lane = Integer.numberOfTrailingZeros(rest);
      boolean hasWaited =
          clocks.isBefore(clocks.dependencyStamp(), clocks.stamp(owner.index) + lane);
      Footprint.Clash clash =
          hasWaited
              ? null
              : Footprints.of(page)
                  .findOverlap(block.launch.ticket, use, at.offsets[lane], at.bytes);
      if (clash != null) {
        owner.report(
            Kind.EARLY_ACCESS,
            lane,
            () ->
                "%s, which %s may still be %s. Call cudaGridDependencySynchronize() first, or launch without dependent()"
                    .formatted(
                        deed(mode, page, at, lane),
                        clash.other().description,
                        clash.otherWrote() ? "writing" : "reading"));
        return;
      }
    }
  }

  private void findEarlyReuse(Mode mode, Page page, Located at) {
    Allocation array = owner.block.grid.machine.addresses().near(page.base);
    Ticket rival = array == null ? null : ReuseOrder.findRival(array, block.launch.ticket);
    if (rival != null) {
      int lane = Integer.numberOfTrailingZeros(at.lanes);
      owner.report(
          Kind.MISSING_WAIT, lane, () -> deed(mode, page, at, lane) + ReuseOrder.describe(rival));
    }
  }

  private void findStale(Mode mode, Page page, Located at, int lanes, @Nullable ByteSet others) {
    for (int rest = others == null ? 0 : lanes; others != null && rest != 0; rest &= rest - 1) {
      int lane = Integer.numberOfTrailingZeros(rest);
      if (others.find(at.offsets[lane], at.bytes, true) >= 0) {
        owner.report(
            Kind.NON_COHERENT_READ,
            lane,
            () ->
                deed(mode, page, at, lane)
                    + (mode == Mode.READ
                        ? " through the read-only cache, though this launch writes them"
                        : ", which this launch reads through the read-only cache")
                    + ". That cache may keep the old bytes: pass distinct arrays, or drop __restrict__ or __ldg");
        return;
      }
    }
  }

  private String deed(Mode mode, Page page, Located at, int lane) {
    return Places.deed(owner, lane, mode, at.bytes, Space.GLOBAL, page.base + at.offsets[lane]);
  }
}

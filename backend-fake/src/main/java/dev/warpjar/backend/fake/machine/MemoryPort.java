package dev.warpjar.backend.fake.machine;

import dev.warpjar.backend.fake.code.Access;
import dev.warpjar.backend.fake.code.Access.Mode;
import dev.warpjar.backend.fake.code.Ordering;
import dev.warpjar.backend.fake.code.Program;
import dev.warpjar.backend.fake.decode.Lanes;
import dev.warpjar.backend.fake.memory.HostBytes;
import dev.warpjar.backend.fake.memory.Page;
import dev.warpjar.backend.fake.memory.Space;
import dev.warpjar.fake.Finding.Kind;

/** A warp's way to memory: every access is located, made and then observed. */
public final class MemoryPort {

  private final Threads warp;
  private final Locator locator;
  private final Located at;
  private final int[] offsets;
  private final Observer observer;
  private final Scalar scalar = new Scalar();

  MemoryPort(Threads warp) {
    this.warp = warp;
    locator = new Locator(warp);
    at = locator.at;
    offsets = at.offsets;
    observer = warp.observer;
  }

  /** Makes an aligned access of 1 to 32 bytes for each of some lanes. */
  public void access(Access access, Mode mode, int bytes, int lanes, Transfer transfer) {
    Ordering ordering = access.ordering();

    for (int rest = lanes; rest != 0; ) {
      Page page = locator.locate(access, mode, bytes, rest);
      if (page.host != null) {
        moveMapped(ordering, mode, page, page.host, bytes, transfer);
      } else if (page.space == Space.GLOBAL && (warp.isObserved() || ordering.isStrong())) {
        synchronized (page) {
          move(ordering, mode, page, transfer);
        }
      } else {
        move(ordering, mode, page, transfer);
      }
      rest &= ~at.lanes;
    }
  }

  private void moveMapped(
      Ordering ordering, Mode mode, Page page, HostBytes host, int bytes, Transfer transfer) {
    synchronized (page) {
      for (int rest = at.lanes; rest != 0; rest &= rest - 1) {
        host.fetch(page, offsets[Integer.numberOfTrailingZeros(rest)], bytes);
      }
      for (int rest = move(ordering, mode, page, transfer); rest != 0; rest &= rest - 1) {
        host.flush(page, offsets[Integer.numberOfTrailingZeros(rest)], bytes);
      }
    }
    if (ordering.isStrong() && mode != Mode.WRITE) {
      // The host may write at any time, so neither this launch nor one that waits for it is stuck.
      warp.block.grid.machine.activity().incrementAndGet();
    }
  }

  /** Returns the lanes that changed memory. */
  private int move(Ordering ordering, Mode mode, Page page, Transfer transfer) {
    int group = at.lanes;
    int changed =
        at.isRow
            ? transfer.moveRow(warp, page, offsets)
            : transfer.move(warp, page, offsets, group);
    at.changed = changed;
    observer.onAccess(ordering, mode, page, at, transfer.payload());
    if (ordering.isStrong() && mode != Mode.WRITE && changed != group) {
      warp.spin.onPoll(page.base + offsets[Integer.numberOfTrailingZeros(group)]);
      warp.block.pollsOutside |= page.space == Space.GLOBAL;
    }
    if (ordering.isStrong() && changed != 0) {
      warp.spin.onChange();
    }
    return changed;
  }

  /** Faults unless a lane's address is a multiple of a power of two. */
  public void requireAligned(Access access, int lane, int bytes) {
    requireAligned(access.space(), access.addressOf(warp, lane), lane, bytes);
  }

  public void requireAligned(Space given, long address, int lane, int bytes) {
    if ((address & (bytes - 1)) != 0) {
      boolean generic = given == Space.GENERIC;
      Space space = generic ? Space.of(address) : given;
      throw warp.fault(
          Kind.MISALIGNED,
          lane,
          "needs a multiple of %d, but has %s. Align it"
              .formatted(
                  bytes,
                  Places.address(warp, lane, space, address - (generic ? space.window : 0))));
    }
  }

  /** Reads 1, 2, 4 or 8 bytes for one lane, and extends them with zeros. */
  public long load(Access access, int lane, int bytes) {
    scalar.bytes = bytes;
    scalar.writes = false;
    access(access, Mode.READ, bytes, 1 << lane, scalar);
    return scalar.value & Page.lowBytes(bytes);
  }

  /** Writes the low 1, 2, 4 or 8 bytes of a value for one lane. */
  public void store(Access access, int lane, int bytes, long value) {
    scalar.bytes = bytes;
    scalar.writes = true;
    scalar.value = value;
    access(access, Mode.WRITE, bytes, 1 << lane, scalar);
  }

  /** Reads for one lane at a generic address that is in no register. */
  public long loadGeneric(int lane, long address, int bytes) {
    warp.register(Program.ADDRESSES)[lane] = address;
    return load(new Access(Space.GENERIC, Program.ADDRESSES, 0, -1, Ordering.WEAK), lane, bytes);
  }

  /** Returns an access to addresses that are in no register. It holds until the next such. */
  public Access at(Space space, long[] laneAddresses) {
    System.arraycopy(laneAddresses, 0, warp.register(Program.ADDRESSES), 0, Lanes.COUNT);
    return new Access(space, Program.ADDRESSES, 0, -1, Ordering.WEAK);
  }

  /** Starts or lands an asynchronous copy to shared memory, from each lane's source address. */
  public void copy(
      Access to, int bytes, int lanes, long[] sources, CopyStage stage, Transfer transfer) {
    for (int rest = lanes; rest != 0; rest &= ~at.lanes) {
      Page page = locator.locate(to, Mode.WRITE, bytes, rest);
      at.changed = transfer.move(warp, page, offsets, at.lanes);
      observer.onCopy(page, at, sources, stage);
    }
  }

  /** Names a generic address. */
  public String describe(int lane, long address) {
    Space space = Space.of(address);
    return Places.address(warp, lane, space, address - space.window);
  }

  private static final class Scalar implements Transfer {
    int bytes;
    boolean writes;
    long value;

    @Override
    public int move(Threads warp, Page page, int[] offsets, int lanes) {
      int offset = offsets[Integer.numberOfTrailingZeros(lanes)];
      if (writes) {
        return page.change(offset, bytes, value) ? lanes : 0;
      }
      value = page.get(offset, bytes);
      return 0;
    }
  }
}

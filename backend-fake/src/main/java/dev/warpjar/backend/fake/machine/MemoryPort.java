package dev.warpjar.backend.fake.machine;

import dev.warpjar.backend.fake.machine.Access.Mode;
import dev.warpjar.backend.fake.memory.HostBytes;
import dev.warpjar.backend.fake.memory.Page;
import dev.warpjar.backend.fake.memory.Space;
import dev.warpjar.backend.fake.race.BlockClocks;
import dev.warpjar.fake.Finding.Kind;
import org.jspecify.annotations.Nullable;

/** A warp's way to memory: every access is located, made and then checked. */
public final class MemoryPort {
  final @Nullable AccessChecks checks;

  private final Warp warp;
  private final Locator locator;
  private final int[] offsets;
  private final Scalar scalar = new Scalar();

  MemoryPort(Warp warp) {
    this.warp = warp;
    locator = new Locator(warp);
    offsets = locator.offsets;
    BlockClocks clocks = warp.block.clocks;
    checks = clocks == null ? null : new AccessChecks(warp, clocks, offsets);
  }

  /** Makes an aligned access of 1 to 32 bytes for each of some lanes. */
  public void access(Access access, Mode mode, int bytes, int lanes, Transfer transfer) {
    Ordering ordering = access.ordering();
    if (ordering.releases()) {
      fence(lanes, ordering.scope());
    }
    for (int rest = lanes; rest != 0; ) {
      Page page = locator.locate(access, mode, bytes, rest);
      if (page.host != null) {
        moveMapped(ordering, mode, page, page.host, bytes, transfer);
      } else if (page.space == Space.GLOBAL && (checks != null || ordering.isStrong())) {
        synchronized (page) {
          move(ordering, mode, page, bytes, transfer);
        }
      } else {
        move(ordering, mode, page, bytes, transfer);
      }
      rest &= ~locator.group;
    }
  }

  private void moveMapped(
      Ordering ordering, Mode mode, Page page, HostBytes host, int bytes, Transfer transfer) {
    synchronized (page) {
      for (int rest = locator.group; rest != 0; rest &= rest - 1) {
        host.fetch(page, offsets[Integer.numberOfTrailingZeros(rest)], bytes);
      }
      for (int rest = move(ordering, mode, page, bytes, transfer); rest != 0; rest &= rest - 1) {
        host.flush(page, offsets[Integer.numberOfTrailingZeros(rest)], bytes);
      }
    }
    if (ordering.isStrong() && mode != Mode.WRITE) {
      // The host may write at any time, so neither this launch nor one that waits for it is stuck.
      warp.block.grid.machine.activity().incrementAndGet();
    }
  }

  /** Returns the lanes that changed memory. */
  private int move(Ordering ordering, Mode mode, Page page, int bytes, Transfer transfer) {
    int group = locator.group;
    int changed = transfer.move(warp, page, offsets, group);
    if (checks != null) {
      checks.check(ordering, mode, page, bytes, group, changed);
    }
    if (ordering.isStrong() && mode != Mode.WRITE && changed != group) {
      warp.spin.onPoll(page.base + offsets[Integer.numberOfTrailingZeros(group)]);
    }
    if (ordering.isStrong() && changed != 0) {
      warp.spin.onChange();
    }
    return changed;
  }

  /** Faults unless a lane's address is a multiple of a power of two. */
  public void requireAligned(Access access, int lane, int bytes) {
    long address = access.addressOf(warp, lane);
    if ((address & (bytes - 1)) != 0) {
      boolean generic = access.space() == Space.GENERIC;
      Space space = generic ? Space.of(address) : access.space();
      throw warp.fault(
          Kind.MISALIGNED,
          lane,
          "needs a multiple of %d, but has %s. Align it"
              .formatted(
                  bytes,
                  Messages.address(warp, lane, space, address - (generic ? space.window : 0))));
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
    System.arraycopy(laneAddresses, 0, warp.register(Program.ADDRESSES), 0, Warp.COUNT);
    return new Access(space, Program.ADDRESSES, 0, -1, Ordering.WEAK);
  }

  /** Starts to write some bytes, which hold no value until they are written in full. */
  public void claim(Access access, int bytes, int lanes) {
    for (int rest = lanes; rest != 0; ) {
      Page page = locator.locate(access, Mode.WRITE, bytes, rest);
      move(access.ordering(), Mode.WRITE, page, bytes, (_, _, _, changed) -> changed);
      for (int each = checks == null ? 0 : locator.group; each != 0; each &= each - 1) {
        page.defined.setRange(offsets[Integer.numberOfTrailingZeros(each)], bytes, false);
      }
      rest &= ~locator.group;
    }
  }

  /** Publishes the accesses of some lanes to whoever sees their later strong writes. */
  public void fence(int lanes, Ordering.Scope scope) {
    if (warp.block.clocks != null) {
      warp.block.clocks.fence(warp.index, lanes, scope == Ordering.Scope.DEVICE);
    }
  }

  /** Names a generic address. */
  public String describe(int lane, long address) {
    Space space = Space.of(address);
    return Messages.address(warp, lane, space, address - space.window);
  }

  private static final class Scalar implements Transfer {
    int bytes;
    boolean writes;
    long value;

    @Override
    public int move(Warp warp, Page page, int[] offsets, int lanes) {
      int offset = offsets[Integer.numberOfTrailingZeros(lanes)];
      if (writes) {
        return page.change(offset, bytes, value) ? lanes : 0;
      }
      value = page.get(offset, bytes);
      return 0;
    }
  }
}

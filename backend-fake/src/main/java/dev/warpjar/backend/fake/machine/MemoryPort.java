package dev.warpjar.backend.fake.machine;

import dev.warpjar.backend.fake.machine.Access.Mode;
import dev.warpjar.backend.fake.memory.AddressSpace;
import dev.warpjar.backend.fake.memory.Allocation;
import dev.warpjar.backend.fake.memory.Page;
import dev.warpjar.backend.fake.memory.Space;
import dev.warpjar.backend.fake.race.BlockClocks;
import dev.warpjar.fake.Finding.Kind;
import org.jspecify.annotations.Nullable;

/** A warp's way to memory: it turns addresses into pages and offsets, and refuses bad ones. */
public final class MemoryPort {
  private final Warp warp;
  private final AddressSpace addresses;
  private final int[] offsets = new int[Warp.COUNT];
  private final Scalar scalar = new Scalar();
  private final @Nullable AccessChecks checks;
  private Page page;

  MemoryPort(Warp warp) {
    this.warp = warp;
    addresses = warp.block.grid.machine.addresses();
    page = warp.block.grid.request.parameters();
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
      int group = locate(access, mode, bytes, rest);
      Page found = page;
      if (found.space == Space.GLOBAL && (checks != null || ordering.isStrong())) {
        synchronized (found) {
          move(ordering, mode, bytes, group, transfer);
        }
      } else {
        move(ordering, mode, bytes, group, transfer);
      }
      rest &= ~group;
    }
  }

  private void move(Ordering ordering, Mode mode, int bytes, int group, Transfer transfer) {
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
  }

  /** Returns a lane's address, in the access's own space. */
  public long address(Access access, int lane) {
    return (warp.register(access.slot())[lane] + access.offset()) & access.addressMask();
  }

  /** Finds the first lane's page, and returns the run of lanes that it serves, with offsets. */
  private int locate(Access access, Mode mode, int bytes, int lanes) {
    int first = Integer.numberOfTrailingZeros(lanes);
    long address = address(access, first);
    Space space = access.space();
    long window = 0;
    if (space == Space.GENERIC) {
      space = Space.of(address);
      window = space.window;
    }
    long[] registers = warp.register(access.slot());
    int group;
    if (space == Space.LOCAL) {
      page = warp.stack.page();
      group =
          locateInStacks(registers, access.offset() - window, access.addressMask(), bytes, lanes);
    } else {
      page = pageOf(space, address - window, mode, bytes, first);
      long bias = access.offset() - window - page.base;
      group = locateInPage(registers, bias, access.addressMask(), bytes, lanes);
    }
    if (group == 0) {
      Kind kind = (address & (bytes - 1)) != 0 ? Kind.MISALIGNED : Kind.OUT_OF_BOUNDS;
      throw refusal(kind, first, mode, bytes, space, address - window);
    }
    return group;
  }

  private int locateInPage(long[] registers, long bias, long addressMask, int bytes, int lanes) {
    long limit = (long) page.bytes.length - bytes;
    int[] found = offsets;
    if (lanes == Warp.ALL) {
      long outside = 0;
      long union = 0;
      for (int lane = 0; lane < Warp.COUNT; lane++) {
        long offset = (registers[lane] + bias) & addressMask;
        found[lane] = (int) offset;
        union |= offset;
        outside |= limit - offset;
      }
      if ((union | outside) >= 0 && (union & (bytes - 1)) == 0) {
        return lanes;
      }
    }
    int rest = lanes;
    for (; rest != 0; rest &= rest - 1) {
      int lane = Integer.numberOfTrailingZeros(rest);
      long offset = (registers[lane] + bias) & addressMask;
      if (offset < 0 || offset > limit || (offset & (bytes - 1)) != 0) {
        break;
      }
      found[lane] = (int) offset;
    }
    return lanes & ~rest;
  }

  private int locateInStacks(long[] registers, long bias, long addressMask, int bytes, int lanes) {
    CallStack stack = warp.stack;
    int rest = lanes;
    for (; rest != 0; rest &= rest - 1) {
      int lane = Integer.numberOfTrailingZeros(rest);
      long address = (registers[lane] + bias) & addressMask;
      if (address < 0 || address > (long) stack.top(lane) - bytes || (address & (bytes - 1)) != 0) {
        break;
      }
      offsets[lane] = stack.offsetOf(lane, (int) address);
    }
    return lanes & ~rest;
  }

  private Page pageOf(Space space, long address, Mode mode, int bytes, int lane) {
    if (space == Space.SHARED) {
      int variable = warp.block.grid.program.shared().variableAt(address);
      if (variable >= 0) {
        return warp.block.shared[variable].page;
      }
    } else if (space == Space.PARAM) {
      if (mode == Mode.READ) {
        return warp.block.grid.request.parameters();
      }
    } else {
      Allocation array = addresses.near(address);
      if (array != null && array.isFreed()) {
        throw refusal(Kind.USE_AFTER_FREE, lane, mode, bytes, space, address);
      }
      if (array != null
          && array.holds(address, 1)
          && (mode == Mode.READ || array.origin != Allocation.Origin.CONSTANT)) {
        return array.page(address);
      }
    }
    throw refusal(Kind.OUT_OF_BOUNDS, lane, mode, bytes, space, address);
  }

  private Fault refusal(Kind kind, int lane, Mode mode, int bytes, Space space, long address) {
    String remedy =
        switch (kind) {
          case MISALIGNED ->
              ", which is no multiple of " + bytes + ". Align it, or use narrower accesses";
          case USE_AFTER_FREE -> ", which has been freed. Free it after its last use";
          default -> ". Check the index, and the size of the array";
        };
    return warp.fault(kind, lane, describe(lane, mode, bytes, space, address) + remedy);
  }

  /** Says what an access does, as in "reads 4 bytes at offset 8 of array x (40 bytes)". */
  String describe(int lane, Mode mode, int bytes, Space space, long address) {
    return "%s %d byte%s at %s"
        .formatted(
            mode.verb, bytes, bytes == 1 ? "" : "s", Messages.address(warp, lane, space, address));
  }

  /** Faults unless a lane's address is a multiple of a power of two. */
  public void requireAligned(Access access, int lane, int bytes) {
    long address = address(access, lane);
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
      int group = locate(access, Mode.WRITE, bytes, rest);
      move(access.ordering(), Mode.WRITE, bytes, group, (_, _, _, changed) -> changed);
      for (int each = checks == null ? 0 : group; each != 0; each &= each - 1) {
        page.defined.setRange(offsets[Integer.numberOfTrailingZeros(each)], bytes, false);
      }
      rest &= ~group;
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

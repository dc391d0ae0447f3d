package dev.warpjar.backend.fake.machine;

import dev.warpjar.backend.fake.code.Access;
import dev.warpjar.backend.fake.code.Access.Mode;
import dev.warpjar.backend.fake.code.SharedLayout;
import dev.warpjar.backend.fake.decode.Lanes;
import dev.warpjar.backend.fake.memory.AddressSpace;
import dev.warpjar.backend.fake.memory.Allocation;
import dev.warpjar.backend.fake.memory.Page;
import dev.warpjar.backend.fake.memory.Space;
import dev.warpjar.fake.Finding.Kind;
import java.util.stream.IntStream;

/** Turns a warp's addresses into pages and offsets, and refuses those that lead nowhere. */
final class Locator {
  /** For each size of an access, by its logarithm, the offset of each lane in a row. */
  private static final int[][] ROW_STEPS =
      IntStream.rangeClosed(0, 5)
          .mapToObj(log -> IntStream.range(0, Lanes.COUNT).map(lane -> lane << log).toArray())
          .toArray(int[][]::new);

  /** Where the access lies in the page last located. */
  final Located at = new Located();

  private final int[] offsets = at.offsets;

  private final Threads warp;
  private final AddressSpace addresses;
  private final Page[] shared;

  Locator(Threads warp) {
    this.warp = warp;
    addresses = warp.block.grid.machine.addresses();
    shared = warp.block.shared;
  }

  /** Finds the first lane's page, the run of lanes that it serves, and their offsets. */
  Page locate(Access access, Mode mode, int bytes, int lanes) {
    int first = Integer.numberOfTrailingZeros(lanes);
    long address = access.addressOf(warp, first);
    Space space = access.space();
    long window = 0;
    if (space == Space.GENERIC) {
      space = Space.of(address);
      window = space.window;
    }
    long[] registers = warp.register(access.slot());
    Page page;
    int group;
    at.isRow = false;
    if (space == Space.LOCAL) {
      if (mode == Mode.UPDATE) {
        throw refusal(Kind.ILLEGAL_INSTRUCTION, first, mode, bytes, space, address - window);
      }
      page = warp.stack.page();
      group =
          locateInStacks(registers, access.offset() - window, access.addressMask(), bytes, lanes);
    } else {
      page = pageOf(space, address - window, mode, bytes, first);
      long rankBits = space == Space.SHARED ? rankBits(address - window) : 0;
      if (rankBits != 0 && access.staysInBlock()) {
        throw warp.fault(
            Kind.OUT_OF_BOUNDS,
            first,
            Places.deed(warp, first, mode, bytes, space, address)
                + ", but is for the own block's memory. Use .shared::cluster, or a generic address");
      }
      long bias = access.offset() - window - page.base - rankBits;
      group =
          locateInPage(
              registers, bias, access.addressMask(), bytes, page.bytes.length - bytes, lanes);
    }
    if (group == 0) {
      Kind kind = (address & (bytes - 1)) != 0 ? Kind.MISALIGNED : Kind.OUT_OF_BOUNDS;
      throw refusal(kind, first, mode, bytes, space, address - window);
    }
    at.lanes = group;
    at.bytes = bytes;
    return page;
  }

  private int locateInPage(
      long[] registers, long bias, long addressMask, int bytes, int limit, int lanes) {
    int[] found = offsets;
    if (lanes == Lanes.ALL && isRow(registers, addressMask, bytes)) {
      long first = (registers[0] + bias) & addressMask;
      if (first >= 0 && first <= limit - (Lanes.COUNT - 1L) * bytes && (first & (bytes - 1)) == 0) {
        int[] steps = ROW_STEPS[Integer.numberOfTrailingZeros(bytes)];
        for (int lane = 0; lane < Lanes.COUNT; lane++) {
          found[lane] = (int) first + steps[lane];
        }
        at.isRow = true;
        return lanes;
      }
    }
    if (lanes == Lanes.ALL) {
      // An offset and its distance from the last aligned one are both aligned and not negative.
      long last = limit & -bytes;
      long union = 0;
      for (int lane = 0; lane < Lanes.COUNT; lane++) {
        long offset = (registers[lane] + bias) & addressMask;
        found[lane] = (int) offset;
        union |= offset | (last - offset);
      }
      if (union >= 0 && (union & (bytes - 1)) == 0) {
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

  private static boolean isRow(long[] registers, long addressMask, int bytes) {
    if (((registers[Lanes.COUNT - 1] - registers[0]) & addressMask) != (Lanes.COUNT - 1L) * bytes) {
      return false;
    }
    long differing = 0;
    for (int lane = 0; lane < Lanes.COUNT - 1; lane++) {
      differing |= (registers[lane + 1] - registers[lane]) ^ bytes;
    }
    return (differing & addressMask) == 0;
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

  /** Returns the part of a shared address that names another block. */
  long rankBits(long address) {
    return SharedLayout.variableAt(address) < shared.length
        ? 0
        : address - SharedLayout.local(address);
  }

  Page pageOf(Space space, long address, Mode mode, int bytes, int lane) {
    if (space == Space.SHARED) {
      long variable = SharedLayout.variableAt(address);
      if (variable < shared.length) {
        return shared[(int) variable];
      }
      Block owner = warp.block.ownerOf(address);
      variable = SharedLayout.variableAt(SharedLayout.local(address));
      if (owner != null && variable < shared.length) {
        return owner.shared[(int) variable];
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

  Fault refusal(Kind kind, int lane, Mode mode, int bytes, Space space, long address) {
    String remedy =
        switch (kind) {
          case MISALIGNED ->
              ", which is no multiple of " + bytes + ". Align it, or use narrower accesses";
          case USE_AFTER_FREE -> ", which has been freed. Free it after its last use";
          case ILLEGAL_INSTRUCTION -> ". Use atomics only on global and shared memory";
          default -> ". Check the index, and the size of the array";
        };
    return warp.fault(kind, lane, Places.deed(warp, lane, mode, bytes, space, address) + remedy);
  }
}

package dev.warpjar.backend.fake.machine;

import dev.warpjar.backend.fake.code.Access;
import dev.warpjar.backend.fake.code.SharedLayout;
import dev.warpjar.backend.fake.memory.Allocation;
import dev.warpjar.backend.fake.memory.Page;
import dev.warpjar.backend.fake.memory.Space;
import java.util.List;

/** Names addresses in findings. */
public final class Places {
  private Places() {}

  /** Says what an access does, as in "reads 4 bytes at offset 8 of array x (40 bytes)". */
  public static String deed(
      Threads warp, int lane, Access.Mode mode, int bytes, Space space, long address) {
    return "%s %d byte%s at %s"
        .formatted(mode.verb, bytes, bytes == 1 ? "" : "s", address(warp, lane, space, address));
  }

  /** Names an address as an offset in the array that it is in or near. */
  public static String address(Threads warp, int lane, Space space, long address) {
    Grid grid = warp.block.grid;
    return switch (space) {
      case LOCAL -> offset(address, "the thread's local memory", warp.stack.top(lane));
      case PARAM -> offset(address, "the parameters", grid.request.parameters().bytes.length);
      case SHARED -> shared(warp.block, address);
      default -> global(grid.machine, grid.request.pointers(), address);
    };
  }

  private static String shared(Block block, long address) {
    Block owner = block.ownerOf(address);
    if (owner != null && !owner.equals(block)) {
      return shared(owner, SharedLayout.local(address))
          + " in block "
          + Messages.point(owner.index());
    }
    long variable = SharedLayout.variableAt(address);
    if (variable == SharedLayout.RESERVED || variable >= block.shared.length) {
      return "shared address 0x%x, which is in no array".formatted(address);
    }
    Page page = block.shared[(int) variable];
    return offset(
        address - page.base, block.grid.program.shared().name((int) variable), page.bytes.length);
  }

  /** Names a global address, by the parameter that points into its array where there is one. */
  public static String global(Machine machine, List<GridRequest.Pointer> pointers, long address) {
    Allocation array = machine.addresses().near(address);
    if (array == null) {
      return "address 0x%x, which is in no array%s"
          .formatted(address, address >>> 24 == 0 ? " (a null pointer?)" : "");
    }
    String name =
        switch (array.origin) {
          case VARIABLE -> "variable " + array.name;
          case CONSTANT -> "constant " + array.name;
          case MALLOC -> "a block from malloc";
          case MAPPED -> "the pinned buffer at 0x" + Long.toHexString(array.address);
          case HOST -> "the array at 0x" + Long.toHexString(array.address);
        };
    GridRequest.Pointer nearest = null;
    for (GridRequest.Pointer pointer : pointers) {
      if (pointer.address() >= array.address
          && pointer.address() <= array.address + array.size
          && (nearest == null
              || (pointer.address() > nearest.address() && pointer.address() <= address))) {
        nearest = pointer;
      }
    }
    boolean isMapped = array.origin == Allocation.Origin.MAPPED;
    if (nearest != null && (isMapped || array.origin == Allocation.Origin.HOST)) {
      String noun = isMapped ? "pinned buffer " : "array ";
      long start = nearest.address() - array.address;
      name =
          start == 0
              ? noun + nearest.name()
              : "the " + noun + "that has " + nearest.name() + " at offset " + start;
    }
    return offset(address - array.address, name, array.size);
  }

  private static String offset(long offset, String name, long size) {
    return "offset " + offset + " of " + name + " (" + size + " bytes)";
  }
}

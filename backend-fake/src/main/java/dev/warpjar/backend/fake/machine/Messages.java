package dev.warpjar.backend.fake.machine;

import dev.warpjar.backend.fake.memory.Allocation;
import dev.warpjar.backend.fake.memory.Page;
import dev.warpjar.backend.fake.memory.Space;
import dev.warpjar.backend.fake.race.Footprint;
import dev.warpjar.backend.fake.race.Ticket;
import dev.warpjar.fake.Finding.Kind;
import dev.warpjar.model.Dim3;
import java.util.List;

/** The words of findings. */
public final class Messages {
  private static final int CALLERS_SHOWN = 6;

  private Messages() {}

  public static String point(Dim3 at) {
    return "(" + at.x() + "," + at.y() + "," + at.z() + ")";
  }

  /** Joins the kind, the thread, the current step and what that step does. */
  static String of(Kind kind, Warp warp, int lane, String deed) {
    Grid grid = warp.block.grid;
    StringBuilder text =
        new StringBuilder(
            "%s in kernel %s, block %s, thread %s: %s %s."
                .formatted(
                    title(kind),
                    grid.kernel(),
                    point(warp.block.index()),
                    point(warp.thread(lane)),
                    step(grid, warp.position()),
                    deed));
    for (int call : warp.stack.callPositions(lane, CALLERS_SHOWN)) {
      text.append("\n  called by ").append(step(grid, call));
    }
    return text.toString();
  }

  static String step(Grid grid, int position) {
    return grid.steps[position].line().describe();
  }

  private static String title(Kind kind) {
    return switch (kind) {
      case OUT_OF_BOUNDS -> "Access out of bounds";
      case MISALIGNED -> "Misaligned access";
      case USE_AFTER_FREE -> "Use after free";
      case UNINITIALIZED_READ -> "Uninitialized read";
      case DATA_RACE -> "Data race";
      case MISSING_WAIT -> "Missing wait between streams";
      case DIVERGENT_SYNC -> "Divergent synchronization";
      case DEADLOCK -> "Deadlock";
      case ASSERTION -> "Assertion failed";
      case STACK_OVERFLOW -> "Stack overflow";
      case TIME_LIMIT -> "Time limit exceeded";
      case ILLEGAL_INSTRUCTION -> "Illegal instruction";
      case UNSUPPORTED -> "Unsupported instruction";
    };
  }

  /** Says what an access does, as in "reads 4 bytes at offset 8 of array x (40 bytes)". */
  static String deed(Warp warp, int lane, Access.Mode mode, int bytes, Space space, long address) {
    return "%s %d byte%s at %s"
        .formatted(mode.verb, bytes, bytes == 1 ? "" : "s", address(warp, lane, space, address));
  }

  /** Names an address as an offset in the array that it is in or near. */
  static String address(Warp warp, int lane, Space space, long address) {
    Grid grid = warp.block.grid;
    return switch (space) {
      case LOCAL -> offset(address, "the thread's local memory", warp.stack.top(lane));
      case PARAM -> offset(address, "the parameters", grid.request.parameters().bytes.length);
      case SHARED -> shared(warp.block, address);
      default -> global(grid.machine, grid.request.pointers(), address);
    };
  }

  private static String shared(Block block, long address) {
    long variable = SharedLayout.variableAt(address);
    if (variable == SharedLayout.RESERVED || variable >= block.shared.length) {
      return "shared address 0x%x, which is in no array".formatted(address);
    }
    Page page = block.shared[(int) variable].page;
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

  /** Ends the sentence about an access that lacks a wait. */
  public static String clash(Footprint.Clash clash) {
    String where =
        clash.inSameGraph()
            ? "in another branch of the graph. Put both in one branch, or join the first before the second"
            : "on another stream. Record an event after the one that must be first, and make the other stream wait for it";
    return ", which %s %s %s"
        .formatted(clash.other().description, clash.otherWrote() ? "writes" : "reads", where);
  }

  /** Ends the sentence about an access to a block that has changed hands without a wait. */
  public static String earlyReuse(Ticket rival) {
    return ", whose memory %s uses for another array on another stream. Reuse a block only behind all work on its earlier array"
        .formatted(rival.description);
  }

  private static String offset(long offset, String name, long size) {
    return "offset " + offset + " of " + name + " (" + size + " bytes)";
  }
}

package dev.warpjar.backend.fake.check;

import dev.warpjar.backend.fake.code.Access.Mode;
import dev.warpjar.backend.fake.code.AddressSources;
import dev.warpjar.backend.fake.machine.Grid;
import dev.warpjar.backend.fake.machine.GridRequest.Pointer;
import dev.warpjar.backend.fake.machine.Located;
import dev.warpjar.backend.fake.machine.Threads;
import dev.warpjar.backend.fake.memory.Allocation;
import dev.warpjar.backend.fake.memory.Page;
import dev.warpjar.fake.Finding.Kind;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Finds the accesses that stay in an array but leave the slice of it that the kernel was given. */
final class Slices {
  private final Grid grid;

  /** For each array of which only parts were passed, the pointers into it. */
  private final Map<Allocation, List<Pointer>> byArray;

  private Slices(Grid grid, Map<Allocation, List<Pointer>> byArray) {
    this.grid = grid;
    this.byArray = byArray;
  }

  /** Returns null if the launch has no slice. */
  static @Nullable Slices of(Grid grid) {
    Map<Allocation, List<Pointer>> byArray = new HashMap<>();
    for (Pointer pointer : grid.request.pointers()) {
      Allocation array = grid.machine.addresses().near(pointer.address());
      if (array != null) {
        byArray.computeIfAbsent(array, _ -> new ArrayList<>()).add(pointer);
      }
    }
    byArray
        .entrySet()
        .removeIf(
            entry ->
                entry.getValue().stream()
                    .allMatch(
                        pointer -> holds(pointer, entry.getKey().address, entry.getKey().size)));
    return byArray.isEmpty() ? null : new Slices(grid, byArray);
  }

  private static boolean holds(Pointer pointer, long address, long bytes) {
    return pointer.bytes() == Pointer.UNBOUNDED
        || (address >= pointer.address() && address + bytes <= pointer.address() + pointer.bytes());
  }

  void check(Threads warp, Mode mode, Page page, Located at) {
    List<Pointer> passed = byArray.get(grid.machine.addresses().near(page.base));
    List<Pointer> allowed =
        passed == null
            ? List.of()
            : candidates(passed, grid.program.pointerOrigins().at(warp.position()));
    for (int rest = allowed.isEmpty() ? 0 : at.lanes; rest != 0; rest &= rest - 1) {
      int lane = Integer.numberOfTrailingZeros(rest);
      long address = page.base + at.offsets[lane];
      if (allowed.stream().noneMatch(pointer -> holds(pointer, address, at.bytes))) {
        Pointer nearest =
            Collections.min(
                allowed,
                Comparator.comparingLong(
                    pointer -> Math.abs(pointer.address() + pointer.bytes() / 2 - address)));
        warp.report(
            Kind.OUTSIDE_SLICE,
            lane,
            () ->
                "%s %d byte%s at offset %d of slice %s (%d bytes), in the array around it. Check the index, or pass a larger slice"
                    .formatted(
                        mode.verb,
                        at.bytes,
                        at.bytes == 1 ? "" : "s",
                        address - nearest.address(),
                        nearest.name(),
                        nearest.bytes()));
        return;
      }
    }
  }

  /** Returns the pointers that an address may come from, or none if it may come from elsewhere. */
  private static List<Pointer> candidates(List<Pointer> passed, AddressSources sources) {
    List<Pointer> own =
        passed.stream()
            .filter(pointer -> sources.parameterOffsets().contains(pointer.offset()))
            .toList();
    if (own.isEmpty()) {
      return sources.mayBeForeign() ? List.of() : passed;
    }
    return sources.mayBeAnyParameter() ? passed : own;
  }
}

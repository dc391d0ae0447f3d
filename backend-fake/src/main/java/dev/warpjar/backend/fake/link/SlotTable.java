package dev.warpjar.backend.fake.link;

import dev.warpjar.backend.fake.code.Program;
import dev.warpjar.backend.fake.code.Program.Slot;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** A program's slots: its functions' registers, then what decoding turns out to need. */
final class SlotTable {
  private final List<Slot> slots;
  private final Map<Object, Integer> extras = new HashMap<>();

  private record Scratch(int index) {}

  SlotTable(int registerSlots) {
    slots = new ArrayList<>(Collections.nCopies(registerSlots, new Slot.Plain()));
  }

  int constant(long value) {
    return extras.computeIfAbsent(value, _ -> add(new Slot.Constant(value)));
  }

  int special(String name, Program.LaneValues value) {
    return extras.computeIfAbsent(name, _ -> add(new Slot.Special(value)));
  }

  /** Returns an instruction's nth temporary, which the next instruction may overwrite. */
  int scratch(int index) {
    return extras.computeIfAbsent(new Scratch(index), _ -> add(new Slot.Plain()));
  }

  private int add(Slot slot) {
    slots.add(slot);
    return slots.size() - 1;
  }

  List<Slot> list() {
    return List.copyOf(slots);
  }
}

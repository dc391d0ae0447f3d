package dev.warpjar.backend.fake.driver;

import dev.warpjar.backend.fake.check.race.Footprint;
import dev.warpjar.backend.fake.check.race.Footprints;
import dev.warpjar.backend.fake.check.race.ReuseOrder;
import dev.warpjar.backend.fake.check.race.Ticket;
import dev.warpjar.backend.fake.check.race.WholePageUses;
import dev.warpjar.backend.fake.machine.Fault;
import dev.warpjar.backend.fake.machine.Machine;
import dev.warpjar.backend.fake.machine.Places;
import dev.warpjar.backend.fake.memory.Allocation;
import dev.warpjar.backend.fake.memory.Page;
import dev.warpjar.backend.fake.memory.UniformPage;
import dev.warpjar.fake.Finding.Kind;
import java.util.List;

/** Checks what a copy or a fill reads, or what it writes, for bounds and missing waits. */
record RangeChecks(Machine machine, Ticket ticket, boolean writes) {
  /** Returns the array that holds a range, which then counts as used. */
  Allocation use(long address, long bytes) {
    Allocation array = machine.addresses().near(address);
    if (array == null || !array.holds(address, bytes)) {
      throw refusal(
          array != null && array.isFreed(), bytes, Places.global(machine, List.of(), address));
    }
    if (machine.settings().checks()) {
      Ticket rival = ReuseOrder.findRival(array, ticket);
      if (rival != null) {
        reportMissingWait(address, rival, ReuseOrder.describe(rival));
      }
      array.forEachPiece(address, bytes, (at, length) -> usePiece(array, at, length));
    }
    return array;
  }

  Fault refusal(boolean freed, long bytes, String place) {
    return new Fault(
        freed ? Kind.USE_AFTER_FREE : Kind.OUT_OF_BOUNDS,
        ticket.description,
        "%s in %s: it %s %d bytes at %s. Keep to the bytes of a live array."
            .formatted(
                freed ? "Use after free" : "Access out of bounds",
                ticket.description,
                verb(),
                bytes,
                place));
  }

  private void usePiece(Allocation array, long at, int length) {
    UniformPage uniform = array.wholeUniformPage(at, length);
    Footprint.Clash clash;
    long pageBase = at;
    if (uniform != null) {
      WholePageUses uses = WholePageUses.of(uniform);
      clash = uses.findClash(ticket, writes);
      array.replace(at, uniform.withNotes(uses.plus(ticket, writes)));
    } else {
      Page page = array.page(at);
      pageBase = page.base;
      Footprint footprint = Footprints.of(page).of(ticket);
      Footprint.Use use = writes ? Footprint.Use.WRITE : Footprint.Use.READ;
      footprint.bytes(use).setRange((int) (at - pageBase), length, true);
      clash = footprint.findClash(use, (int) (at - pageBase), length);
    }
    if (clash != null) {
      reportMissingWait(pageBase + clash.offset(), clash.other(), clash.describe());
    }
  }

  private void reportMissingWait(long address, Ticket other, String ending) {
    machine
        .findings()
        .report(
            Kind.MISSING_WAIT,
            ticket.description,
            other.description,
            () ->
                "Missing wait between streams in %s: it %s %s%s."
                    .formatted(
                        ticket.description,
                        verb(),
                        Places.global(machine, List.of(), address),
                        ending));
  }

  private String verb() {
    return writes ? "writes" : "reads";
  }
}

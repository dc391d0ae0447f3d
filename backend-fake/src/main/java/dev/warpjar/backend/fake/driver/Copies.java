package dev.warpjar.backend.fake.driver;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;

import dev.warpjar.backend.fake.machine.Fault;
import dev.warpjar.backend.fake.machine.Machine;
import dev.warpjar.backend.fake.machine.Messages;
import dev.warpjar.backend.fake.memory.Allocation;
import dev.warpjar.backend.fake.memory.Allocation.PieceVisitor;
import dev.warpjar.backend.fake.memory.Page;
import dev.warpjar.backend.fake.race.Footprint;
import dev.warpjar.backend.fake.race.Ticket;
import dev.warpjar.fake.Finding.Kind;
import java.lang.foreign.MemorySegment;
import java.util.List;

/** The commands that copy and fill. Each looks its addresses up when it runs. */
final class Copies {
  private Copies() {}

  static Command toDevice(long address, MemorySegment source) {
    return Command.of(
        "a copy to the device",
        (machine, ticket) ->
            visit(
                machine,
                ticket,
                address,
                source.byteSize(),
                true,
                (page, offset, length, before) -> {
                  MemorySegment.copy(source, JAVA_BYTE, before, page.bytes, offset, length);
                  page.defined.setRange(offset, length, true);
                }));
  }

  static Command toHost(long address, MemorySegment destination) {
    return Command.of(
        "a copy to the host",
        (machine, ticket) ->
            visit(
                machine,
                ticket,
                address,
                destination.byteSize(),
                false,
                (page, offset, length, before) ->
                    MemorySegment.copy(
                        page.bytes, offset, destination, JAVA_BYTE, before, length)));
  }

  static Command onDevice(long destination, long source, long bytes) {
    return Command.of(
        "a copy on the device",
        (machine, ticket) ->
            visit(
                machine,
                ticket,
                source,
                bytes,
                false,
                (from, start, count, copied) ->
                    visit(
                        machine,
                        ticket,
                        destination + copied,
                        count,
                        true,
                        (to, offset, length, before) -> {
                          int at = start + (int) before;
                          System.arraycopy(from.bytes, at, to.bytes, offset, length);
                          to.defined.copyRange(offset, from.defined, at, length);
                        })));
  }

  static Command fill(long address, long bits, int elementBytes, long count) {
    return Command.of(
        "a fill",
        (machine, ticket) ->
            visit(
                machine,
                ticket,
                address,
                count * elementBytes,
                true,
                (page, offset, length, before) -> {
                  int filled = Math.min(elementBytes, length);
                  for (int i = 0; i < filled; i++) {
                    page.bytes[offset + i] = (byte) (bits >>> ((before + i) % elementBytes * 8));
                  }
                  for (; filled < length; filled *= 2) {
                    int more = Math.min(filled, length - filled);
                    System.arraycopy(page.bytes, offset, page.bytes, offset + filled, more);
                  }
                  page.defined.setRange(offset, length, true);
                }));
  }

  private static void visit(
      Machine machine,
      Ticket ticket,
      long address,
      long bytes,
      boolean writes,
      PieceVisitor visitor) {
    Allocation array = machine.addresses().near(address);
    if (array == null || !array.holds(address, bytes)) {
      boolean freed = array != null && array.isFreed();
      throw new Fault(
          freed ? Kind.USE_AFTER_FREE : Kind.OUT_OF_BOUNDS,
          ticket.description,
          "%s in %s: it %s %d bytes at %s. Keep to the bytes of a live array."
              .formatted(
                  freed ? "Use after free" : "Access out of bounds",
                  ticket.description,
                  writes ? "writes" : "reads",
                  bytes,
                  Messages.global(machine, List.of(), address)));
    }
    Ticket rival = machine.settings().checks() ? array.findRivalInBlock(ticket) : null;
    if (rival != null) {
      reportMissingWait(machine, ticket, writes, address, rival, Messages.earlyReuse(rival));
    }
    array.forEachPiece(
        address,
        bytes,
        (page, offset, length, before) -> {
          if (machine.settings().checks()) {
            findMissingWait(machine, ticket, page, offset, length, writes);
          }
          visitor.visit(page, offset, length, before);
        });
  }

  private static void findMissingWait(
      Machine machine, Ticket ticket, Page page, int offset, int length, boolean writes) {
    Footprint footprint = page.footprints.of(ticket);
    Footprint.Use use = writes ? Footprint.Use.WRITE : Footprint.Use.READ;
    footprint.bytes(use).setRange(offset, length, true);
    Footprint.Clash clash = footprint.findClash(use, offset, length);
    if (clash != null) {
      reportMissingWait(
          machine,
          ticket,
          writes,
          page.base + clash.offset(),
          clash.other(),
          Messages.clash(clash));
    }
  }

  private static void reportMissingWait(
      Machine machine, Ticket ticket, boolean writes, long address, Ticket other, String ending) {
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
                        writes ? "writes" : "reads",
                        Messages.global(machine, List.of(), address),
                        ending));
  }
}

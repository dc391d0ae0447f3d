package dev.warpjar.backend.fake.check;

import dev.warpjar.backend.fake.machine.Machine;
import dev.warpjar.backend.fake.machine.Messages;
import dev.warpjar.backend.fake.machine.Places;
import dev.warpjar.backend.fake.memory.Allocation;
import dev.warpjar.fake.Finding.Kind;
import dev.warpjar.spi.RowCopies;
import java.util.List;

/**
 * Looks for elements that go to the host with no byte written. One with any written byte counts as
 * written, since the rest may be padding.
 */
public record UnwrittenElements(long address, RowCopies.Shape rows, int elementBytes) {
  public static final String COMMAND = "a copy to the host";

  public void report(Machine machine) {
    Allocation array = machine.addresses().near(address);
    long span = (rows.rows() - 1) * rows.sourcePitch() + rows.rowBytes();
    if (array == null
        || !array.holds(address, span)
        || array.origin == Allocation.Origin.MAPPED
        || array.areZerosReliedOn) {
      return;
    }
    for (long row = 0; row < rows.rows(); row++) {
      long start = address + row * rows.sourcePitch();
      long found = findUnwritten(array, start, start + rows.rowBytes());
      if (found >= 0) {
        machine
            .findings()
            .report(
                Kind.UNWRITTEN_DOWNLOAD,
                COMMAND,
                array.address,
                () ->
                    "%s in %s: nothing has written element %d, at %s. Write or fill it first, or copy only the slice that is written."
                        .formatted(
                            Messages.title(Kind.UNWRITTEN_DOWNLOAD),
                            COMMAND,
                            (found - address) / elementBytes,
                            Places.global(machine, List.of(), found)));
        return;
      }
    }
  }

  private long findUnwritten(Allocation array, long start, long end) {
    for (long at = array.findByte(start, end, false); at >= 0; ) {
      long element = at - (at - start) % elementBytes;
      if (array.findByte(element, element + elementBytes, true) < 0) {
        return element;
      }
      at = array.findByte(element + elementBytes, end, false);
    }
    return -1;
  }
}

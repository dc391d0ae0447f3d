package dev.warpjar.backend.fake.driver;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;

import dev.warpjar.backend.fake.memory.Allocation;
import dev.warpjar.backend.fake.memory.Page;
import dev.warpjar.backend.fake.memory.UniformPage;
import java.lang.foreign.MemorySegment;

/** The commands that copy and fill. Each looks its addresses up when it runs. */
final class Copies {
  private Copies() {}

  static Command toDevice(long address, PinnedMemory.Range source) {
    return Command.of(
        "a copy to the device",
        (machine, ticket) -> {
          MemorySegment from = source.use(new RangeChecks(machine, ticket, false));
          new RangeChecks(machine, ticket, true)
              .use(address, from.byteSize())
              .write(
                  address,
                  from.byteSize(),
                  (page, offset, length, before) -> {
                    MemorySegment.copy(from, JAVA_BYTE, before, page.bytes, offset, length);
                    page.defined.setRange(offset, length, true);
                  });
        });
  }

  static Command toHost(long address, PinnedMemory.Range destination) {
    return Command.of(
        "a copy to the host",
        (machine, ticket) -> {
          MemorySegment to = destination.use(new RangeChecks(machine, ticket, true));
          new RangeChecks(machine, ticket, false)
              .use(address, to.byteSize())
              .read(
                  address,
                  to.byteSize(),
                  (page, offset, length, before) ->
                      MemorySegment.copy(page.bytes, offset, to, JAVA_BYTE, before, length));
        });
  }

  static Command onDevice(long destination, long source, long bytes) {
    return Command.of(
        "a copy on the device",
        (machine, ticket) -> {
          Allocation from = new RangeChecks(machine, ticket, false).use(source, bytes);
          Allocation to = new RangeChecks(machine, ticket, true).use(destination, bytes);
          to.forEachPiece(
              destination,
              bytes,
              (at, length) -> copyPiece(to, at, from, source + (at - destination), length));
        });
  }

  /** Copies into one page, from one or two. */
  private static void copyPiece(
      Allocation to, long destination, Allocation from, long source, int bytes) {
    UniformPage target = to.wholeUniformPage(destination, bytes);
    UniformPage first = from.uniformPage(source);
    UniformPage last = from.uniformPage(source + bytes - 1);
    if (target != null && first != null && last != null && first.hasContentOf(last)) {
      long pattern = Long.rotateRight(first.pattern(), bitInPattern(source));
      to.replace(destination, target.withContent(pattern, first.defined()));
      return;
    }
    from.read(
        source,
        bytes,
        (original, start, count, copied) ->
            to.write(
                destination + copied,
                count,
                (page, offset, length, _) -> {
                  System.arraycopy(original.bytes, start, page.bytes, offset, length);
                  page.defined.copyRange(offset, original.defined, start, length);
                }));
  }

  static Command fill(long address, long bits, int elementBytes, long count) {
    long mask = Page.lowBytes(elementBytes);
    long repeated = (bits & mask) * Long.divideUnsigned(-1L, mask);
    long pattern = Long.rotateLeft(repeated, bitInPattern(address));
    long bytes = count * elementBytes;
    return Command.of(
        "a fill",
        (machine, ticket) -> {
          Allocation array = new RangeChecks(machine, ticket, true).use(address, bytes);
          array.forEachPiece(address, bytes, (at, length) -> fillPiece(array, at, length, pattern));
        });
  }

  private static void fillPiece(Allocation array, long at, int bytes, long pattern) {
    UniformPage uniform = array.wholeUniformPage(at, bytes);
    if (uniform != null) {
      array.replace(at, uniform.withContent(pattern, true));
      return;
    }
    array.write(
        at,
        bytes,
        (page, offset, length, _) -> {
          page.fill(offset, length, pattern);
          page.defined.setRange(offset, length, true);
        });
  }

  private static int bitInPattern(long address) {
    return (int) (address % Long.BYTES) * Byte.SIZE;
  }
}

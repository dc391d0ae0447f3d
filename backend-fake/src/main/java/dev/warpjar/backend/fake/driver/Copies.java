package dev.warpjar.backend.fake.driver;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.lang.foreign.ValueLayout.JAVA_LONG_UNALIGNED;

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
          Allocation to = new RangeChecks(machine, ticket, true).use(address, from.byteSize());
          to.forEachPiece(
              address,
              from.byteSize(),
              (at, length) -> uploadPiece(to, at, from.asSlice(at - address, length)));
        });
  }

  private static void uploadPiece(Allocation to, long at, MemorySegment from) {
    int bytes = (int) from.byteSize();
    UniformPage uniform = bytes == Allocation.PAGE_BYTES ? to.wholeUniformPage(at, bytes) : null;
    if (uniform != null
        && MemorySegment.mismatch(from, 0, bytes - Long.BYTES, from, Long.BYTES, bytes) < 0) {
      to.replace(at, uniform.withContent(from.get(JAVA_LONG_UNALIGNED, 0), true));
      return;
    }
    to.write(
        at,
        bytes,
        (page, offset, length, _) -> {
          MemorySegment.copy(from, JAVA_BYTE, 0, page.bytes, offset, length);
          page.defined.setRange(offset, length, true);
        });
  }

  static Command toHost(long address, PinnedMemory.Range destination) {
    return Command.of(
        "a copy to the host",
        (machine, ticket) -> {
          MemorySegment to = destination.use(new RangeChecks(machine, ticket, true));
          Allocation from = new RangeChecks(machine, ticket, false).use(address, to.byteSize());
          from.forEachPiece(
              address,
              to.byteSize(),
              (at, length) -> downloadPiece(from, at, to.asSlice(at - address, length)));
        });
  }

  private static void downloadPiece(Allocation from, long at, MemorySegment to) {
    UniformPage uniform = from.uniformPage(at);
    if (uniform != null && uniform.pattern() == 0) {
      to.fill((byte) 0);
    } else {
      from.read(
          at,
          to.byteSize(),
          (page, offset, length, _) ->
              MemorySegment.copy(page.bytes, offset, to, JAVA_BYTE, 0, length));
    }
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

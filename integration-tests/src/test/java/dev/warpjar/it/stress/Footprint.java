package dev.warpjar.it.stress;

import static java.lang.foreign.ValueLayout.JAVA_LONG;

import dev.warpjar.Device;
import java.lang.foreign.Arena;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.foreign.MemoryLayout;
import java.lang.foreign.MemorySegment;
import java.lang.invoke.MethodHandle;
import java.util.Collections;
import java.util.Locale;

/**
 * The bytes in use at one moment.
 *
 * @param malloc what the C allocator has handed out, or 0 without glibc
 * @param device all that is not free, other processes' memory included
 */
record Footprint(long heap, long malloc, long device) {
  private static final int FIELDS_OF_MALLINFO = 10;
  private static final int MAPPED_BYTES = 4;
  private static final int USED_BYTES = 7;

  static Footprint measure(Device gpu) {
    Runtime runtime = Runtime.getRuntime();
    long heap = Long.MAX_VALUE;
    // The serial collector leaves some garbage in place, in all but every fourth collection.
    for (int i = 0; i < 4; i++) {
      System.gc();
      heap = Math.min(heap, runtime.totalMemory() - runtime.freeMemory());
    }
    return new Footprint(
        heap,
        Linker.nativeLinker()
            .defaultLookup()
            .find("mallinfo2")
            .map(Footprint::mallocBytes)
            .orElse(0L),
        gpu.caps().totalMemoryBytes() - gpu.freeMemoryBytes());
  }

  @SuppressWarnings("restricted")
  private static long mallocBytes(MemorySegment mallinfo2) {
    MemoryLayout info =
        MemoryLayout.structLayout(
            Collections.nCopies(FIELDS_OF_MALLINFO, JAVA_LONG).toArray(MemoryLayout[]::new));
    MethodHandle call =
        Linker.nativeLinker().downcallHandle(mallinfo2, FunctionDescriptor.of(info));
    try (Arena arena = Arena.ofConfined()) {
      long[] fields = ((MemorySegment) call.invoke(arena)).toArray(JAVA_LONG);
      return fields[MAPPED_BYTES] + fields[USED_BYTES];
    } catch (Throwable e) {
      throw new AssertionError(e);
    }
  }

  @Override
  public String toString() {
    return String.format(
        Locale.ROOT,
        "heap %.2f MB, malloc %.2f MB, device %.2f MB",
        heap / 1e6,
        malloc / 1e6,
        device / 1e6);
  }
}

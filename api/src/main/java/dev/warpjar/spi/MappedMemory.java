package dev.warpjar.spi;

import java.lang.foreign.MemorySegment;

/** The optional feature of letting kernels, fills and copies work on pinned memory in place. */
public interface MappedMemory {
  /**
   * Returns the device address of a whole segment from {@link Driver#allocatePinned}, aligned to
   * 256 bytes and valid until the segment is freed: {@code cuMemHostGetDevicePointer}. A volatile
   * read in a running kernel comes to see what the host writes there. A copy with both ends in
   * pinned memory may wait for its stream, as CUDA's does.
   */
  long deviceAddress(long context, MemorySegment pinned);
}

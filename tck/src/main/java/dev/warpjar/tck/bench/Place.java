package dev.warpjar.tck.bench;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;

import java.lang.foreign.MemorySegment;

/** Where a {@link Transfer} reads or writes. */
public sealed interface Place {
  /** Returns the place some bytes further on. */
  Place plus(long bytes);

  /** Writes here, and waits. */
  void write(byte[] bytes);

  /** Reads from here, once the bench's stream is idle. */
  byte[] read(int count);

  /** Device memory. */
  record OnDevice(DriverBench bench, long address) implements Place {
    @Override
    public OnDevice plus(long bytes) {
      return new OnDevice(bench, address + bytes);
    }

    @Override
    public void write(byte[] bytes) {
      bench.write(address, MemorySegment.ofArray(bytes));
    }

    @Override
    public byte[] read(int count) {
      return bench.read(address, count).toArray(JAVA_BYTE);
    }
  }

  /** Pinned memory. */
  record OnHost(MemorySegment pinned, long offset) implements Place {
    @Override
    public OnHost plus(long bytes) {
      return new OnHost(pinned, offset + bytes);
    }

    @Override
    public void write(byte[] bytes) {
      pinned.asSlice(offset).copyFrom(MemorySegment.ofArray(bytes));
    }

    @Override
    public byte[] read(int count) {
      return pinned.asSlice(offset, count).toArray(JAVA_BYTE);
    }
  }
}

package dev.warpjar;

import dev.warpjar.model.DeviceFeature;
import dev.warpjar.runtime.memory.PinnedRange;
import java.lang.foreign.MemorySegment;

/**
 * Page-locked host memory, the only kind that copies are queued for. Pinning is slow, so keep a
 * buffer and reuse it. While queued work uses it, leave its {@link #segment} alone.
 */
public final class PinnedBuffer implements AutoCloseable {
  private final Device device;
  private final PinnedRange range;
  private final boolean owner;
  private volatile boolean closed;

  PinnedBuffer(Device device, PinnedRange range, boolean owner) {
    this.device = device;
    this.range = range;
    this.owner = owner;
  }

  /** Returns the size in bytes. */
  public long byteSize() {
    return range.bytes();
  }

  /** Returns the memory, for any thread. Once that has been freed, an access to it throws. */
  public MemorySegment segment() {
    return openRange().segment();
  }

  /**
   * Returns a view of some bytes. Closing it closes only the view.
   *
   * @throws IndexOutOfBoundsException if they do not all lie in this buffer
   */
  public PinnedBuffer slice(long byteOffset, long byteSize) {
    if (byteOffset < 0 || byteSize < 0 || byteSize > byteSize() - byteOffset) {
      throw new IndexOutOfBoundsException(
          "A slice of %d bytes from %d does not fit a buffer of %d. Give a size, not an end."
              .formatted(byteSize, byteOffset, byteSize()));
    }
    return new PinnedBuffer(device, openRange().slice(byteOffset, byteSize), false);
  }

  /**
   * Views the same memory as an array that kernels read and write where it is, across the bus. That
   * saves the copies of a tiny request, and lets the host set a flag that a running kernel reads as
   * {@code volatile}. A kernel that reads its data more than once is faster with an upload.
   *
   * <p>The view's {@code copyFrom} and {@code toArray} wait for queued work, as any array's do.
   * {@link #segment} waits for nothing. Closing the view closes only the view.
   *
   * @throws UnsupportedOperationException without {@link DeviceFeature#MAPPED_MEMORY}
   * @throws IllegalArgumentException from the other {@code as} methods, if the buffer does not
   *     start and end on a whole element
   */
  public DeviceArray.OfByte asBytes() {
    return new DeviceArray.OfByte(new ArrayView(device, openRange().mapped(), false));
  }

  /** As {@link #asBytes}, for shorts. */
  public DeviceArray.OfShort asShorts() {
    return asBytes().asShorts();
  }

  /** As {@link #asBytes}, for ints. */
  public DeviceArray.OfInt asInts() {
    return asBytes().asInts();
  }

  /** As {@link #asBytes}, for longs. */
  public DeviceArray.OfLong asLongs() {
    return asBytes().asLongs();
  }

  /** As {@link #asBytes}, for floats. */
  public DeviceArray.OfFloat asFloats() {
    return asBytes().asFloats();
  }

  /** As {@link #asBytes}, for doubles. */
  public DeviceArray.OfDouble asDoubles() {
    return asBytes().asDoubles();
  }

  /** As {@link #asBytes}, for halves. */
  public DeviceArray.OfHalf asHalves() {
    return asBytes().asHalves();
  }

  /** As {@link #asBytes}, for bfloat16s. */
  public DeviceArray.OfBFloat16 asBFloat16s() {
    return asBytes().asBFloat16s();
  }

  /** As {@link #asBytes}, for {@code __nv_fp8_e4m3}s. */
  public DeviceArray.OfE4m3 asE4m3s() {
    return asBytes().asE4m3s();
  }

  /** As {@link #asBytes}, for {@code __nv_fp8_e5m2}s. */
  public DeviceArray.OfE5m2 asE5m2s() {
    return asBytes().asE5m2s();
  }

  /** Waits for the queued work that uses any part of the memory that this was sliced from. */
  public void synchronize() {
    openRange().awaitUses();
  }

  /** Tells whether this buffer, the one that it views, or its device has been closed. */
  public boolean isClosed() {
    return closed || range.isClosed();
  }

  PinnedRange openRange() {
    if (closed) {
      throw PinnedRange.closedError();
    }
    return range;
  }

  /** Closes the buffer without waiting. Its memory is freed behind the work that uses it. */
  @Override
  public void close() {
    closed = true;
    if (owner) {
      range.close();
    }
  }

  @Override
  public String toString() {
    return "pinned buffer of " + byteSize() + " bytes";
  }
}

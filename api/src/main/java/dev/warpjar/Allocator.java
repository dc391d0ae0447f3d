package dev.warpjar;

import dev.warpjar.model.DeviceOutOfMemoryException;
import dev.warpjar.runtime.memory.Region;
import java.lang.foreign.MemorySegment;
import org.jspecify.annotations.Nullable;

/** Makes device arrays: a {@link Device}, a {@link MemoryPool}, or a pool in a stream's order. */
public abstract sealed class Allocator permits Device, MemoryPool, MemoryPool.Ordered {
  Allocator() {}

  abstract MemoryPool source();

  /** Returns the stream in whose order arrays come to exist, or null if they do at once. */
  @Nullable DeviceStream order() {
    return null;
  }

  /**
   * Allocates an array whose content is undefined until it is written.
   *
   * @throws IllegalArgumentException if the length is negative
   * @throws DeviceOutOfMemoryException if the device or the budget has no room, even once closed
   *     arrays are freed
   */
  public final DeviceArray.OfByte allocateBytes(long length) {
    return new DeviceArray.OfByte(allocate(Element.BYTE, length));
  }

  /** As {@link #allocateBytes}, for shorts. */
  public final DeviceArray.OfShort allocateShorts(long length) {
    return new DeviceArray.OfShort(allocate(Element.SHORT, length));
  }

  /** As {@link #allocateBytes}, for ints. */
  public final DeviceArray.OfInt allocateInts(long length) {
    return new DeviceArray.OfInt(allocate(Element.INT, length));
  }

  /** As {@link #allocateBytes}, for longs. */
  public final DeviceArray.OfLong allocateLongs(long length) {
    return new DeviceArray.OfLong(allocate(Element.LONG, length));
  }

  /** As {@link #allocateBytes}, for floats. */
  public final DeviceArray.OfFloat allocateFloats(long length) {
    return new DeviceArray.OfFloat(allocate(Element.FLOAT, length));
  }

  /** As {@link #allocateBytes}, for doubles. */
  public final DeviceArray.OfDouble allocateDoubles(long length) {
    return new DeviceArray.OfDouble(allocate(Element.DOUBLE, length));
  }

  /** As {@link #allocateBytes}, for halves. */
  public final DeviceArray.OfHalf allocateHalves(long length) {
    return new DeviceArray.OfHalf(allocate(Element.HALF, length));
  }

  /** As {@link #allocateBytes}, for bfloat16s. */
  public final DeviceArray.OfBFloat16 allocateBFloat16s(long length) {
    return new DeviceArray.OfBFloat16(allocate(Element.BFLOAT16, length));
  }

  /**
   * Allocates a copy of host memory. On return, any stream may use it and the source may change. Up
   * to 4 MiB, this does not wait for the device.
   *
   * @throws DeviceOutOfMemoryException if there is no room
   */
  public final DeviceArray.OfByte upload(MemorySegment source) {
    return filled(source().allocateBytes(source.byteSize()), source);
  }

  /** As {@link #upload(MemorySegment)}, for bytes. */
  public final DeviceArray.OfByte upload(byte[] source) {
    return filled(source().allocateBytes(source.length), MemorySegment.ofArray(source));
  }

  /** As {@link #upload(MemorySegment)}, for shorts. */
  public final DeviceArray.OfShort upload(short[] source) {
    return filled(source().allocateShorts(source.length), MemorySegment.ofArray(source));
  }

  /** As {@link #upload(MemorySegment)}, for ints. */
  public final DeviceArray.OfInt upload(int[] source) {
    return filled(source().allocateInts(source.length), MemorySegment.ofArray(source));
  }

  /** As {@link #upload(MemorySegment)}, for longs. */
  public final DeviceArray.OfLong upload(long[] source) {
    return filled(source().allocateLongs(source.length), MemorySegment.ofArray(source));
  }

  /** As {@link #upload(MemorySegment)}, for floats. */
  public final DeviceArray.OfFloat upload(float[] source) {
    return filled(source().allocateFloats(source.length), MemorySegment.ofArray(source));
  }

  /** As {@link #upload(MemorySegment)}, for doubles. */
  public final DeviceArray.OfDouble upload(double[] source) {
    return filled(source().allocateDoubles(source.length), MemorySegment.ofArray(source));
  }

  private ArrayView allocate(Element element, long length) {
    if (length < 0 || length > Long.MAX_VALUE / element.bytes) {
      throw new IllegalArgumentException(
          "Cannot allocate an " + element.describe(length) + ". Check the length for overflow.");
    }
    MemoryPool source = source();
    DeviceStream stream = order();
    Region region =
        source.pool.allocate(
            stream == null ? null : stream.queue, length * element.bytes, length, element.plural);
    return new ArrayView(source.device, region, true);
  }

  private static <A extends DeviceArray> A filled(A array, MemorySegment source) {
    try {
      array.device().copies.initialize(source, array.view.region());
      return array;
    } catch (RuntimeException e) {
      array.close();
      throw e;
    }
  }
}

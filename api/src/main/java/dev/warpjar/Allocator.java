package dev.warpjar;

import dev.warpjar.model.DeviceOutOfMemoryException;
import dev.warpjar.runtime.memory.Region;
import java.lang.foreign.MemorySegment;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Makes device arrays: a {@link Device}, a {@link MemoryPool}, a {@link Scope}, or a pool in a
 * stream's order.
 */
public abstract sealed class Allocator permits Device, MemoryPool, MemoryPool.Ordered, Scope {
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

  /** As {@link #allocateBytes}, for {@code __nv_fp8_e4m3}s. */
  public final DeviceArray.OfE4m3 allocateE4m3s(long length) {
    return new DeviceArray.OfE4m3(allocate(Element.E4M3, length));
  }

  /** As {@link #allocateBytes}, for {@code __nv_fp8_e5m2}s. */
  public final DeviceArray.OfE5m2 allocateE5m2s(long length) {
    return new DeviceArray.OfE5m2(allocate(Element.E5M2, length));
  }

  /**
   * Allocates a copy of host memory. On return, any stream may use it and the source may change. Up
   * to 4 MiB, this does not wait for the device.
   *
   * @throws DeviceOutOfMemoryException if there is no room
   */
  public final DeviceArray.OfByte upload(MemorySegment source) {
    return filled(new DeviceArray.OfByte(allocateFor(source, Element.BYTE)), source);
  }

  /** As {@link #upload(MemorySegment)}, for bytes. */
  public final DeviceArray.OfByte upload(byte[] source) {
    return filled(
        new DeviceArray.OfByte(allocate(Element.BYTE, source.length, null)),
        MemorySegment.ofArray(source));
  }

  /** As {@link #upload(MemorySegment)}, for shorts. */
  public final DeviceArray.OfShort upload(short[] source) {
    return filled(
        new DeviceArray.OfShort(allocate(Element.SHORT, source.length, null)),
        MemorySegment.ofArray(source));
  }

  /** As {@link #upload(MemorySegment)}, for ints. */
  public final DeviceArray.OfInt upload(int[] source) {
    return filled(
        new DeviceArray.OfInt(allocate(Element.INT, source.length, null)),
        MemorySegment.ofArray(source));
  }

  /** As {@link #upload(MemorySegment)}, for longs. */
  public final DeviceArray.OfLong upload(long[] source) {
    return filled(
        new DeviceArray.OfLong(allocate(Element.LONG, source.length, null)),
        MemorySegment.ofArray(source));
  }

  /** As {@link #upload(MemorySegment)}, for floats. */
  public final DeviceArray.OfFloat upload(float[] source) {
    return filled(
        new DeviceArray.OfFloat(allocate(Element.FLOAT, source.length, null)),
        MemorySegment.ofArray(source));
  }

  /** As {@link #upload(MemorySegment)}, for doubles. */
  public final DeviceArray.OfDouble upload(double[] source) {
    return filled(
        new DeviceArray.OfDouble(allocate(Element.DOUBLE, source.length, null)),
        MemorySegment.ofArray(source));
  }

  /** As {@link #upload(MemorySegment)}, for memory that holds shorts. */
  public final DeviceArray.OfShort uploadShorts(MemorySegment source) {
    return filled(new DeviceArray.OfShort(allocateFor(source, Element.SHORT)), source);
  }

  /** As {@link #upload(MemorySegment)}, for memory that holds ints. */
  public final DeviceArray.OfInt uploadInts(MemorySegment source) {
    return filled(new DeviceArray.OfInt(allocateFor(source, Element.INT)), source);
  }

  /** As {@link #upload(MemorySegment)}, for memory that holds longs. */
  public final DeviceArray.OfLong uploadLongs(MemorySegment source) {
    return filled(new DeviceArray.OfLong(allocateFor(source, Element.LONG)), source);
  }

  /** As {@link #upload(MemorySegment)}, for memory that holds floats. */
  public final DeviceArray.OfFloat uploadFloats(MemorySegment source) {
    return filled(new DeviceArray.OfFloat(allocateFor(source, Element.FLOAT)), source);
  }

  /** As {@link #upload(MemorySegment)}, for memory that holds doubles. */
  public final DeviceArray.OfDouble uploadDoubles(MemorySegment source) {
    return filled(new DeviceArray.OfDouble(allocateFor(source, Element.DOUBLE)), source);
  }

  /** As {@link #upload(MemorySegment)}, for memory that holds halves. */
  public final DeviceArray.OfHalf uploadHalves(MemorySegment source) {
    return filled(new DeviceArray.OfHalf(allocateFor(source, Element.HALF)), source);
  }

  /** As {@link #upload(MemorySegment)}, for memory that holds bfloat16s. */
  public final DeviceArray.OfBFloat16 uploadBFloat16s(MemorySegment source) {
    return filled(new DeviceArray.OfBFloat16(allocateFor(source, Element.BFLOAT16)), source);
  }

  /** As {@link #upload(MemorySegment)}, for memory that holds {@code __nv_fp8_e4m3}s. */
  public final DeviceArray.OfE4m3 uploadE4m3s(MemorySegment source) {
    return filled(new DeviceArray.OfE4m3(allocateFor(source, Element.E4M3)), source);
  }

  /** As {@link #upload(MemorySegment)}, for memory that holds {@code __nv_fp8_e5m2}s. */
  public final DeviceArray.OfE5m2 uploadE5m2s(MemorySegment source) {
    return filled(new DeviceArray.OfE5m2(allocateFor(source, Element.E5M2)), source);
  }

  /** As {@link #upload(MemorySegment)}, for memory that holds structs as C++ lays them out. */
  public final <T> DeviceArray.Of<T> upload(ElementType<T> type, MemorySegment source) {
    return filled(new DeviceArray.Of<>(allocateFor(source, type.element), type), source);
  }

  /** As {@link #upload(MemorySegment)}, for structs or pointers. */
  public final <T> DeviceArray.Of<T> upload(ElementType<T> type, List<? extends T> values) {
    DeviceArray.Of<T> array =
        new DeviceArray.Of<>(allocate(type.element, values.size(), null), type);
    try {
      ElementCopies.initialize(array, values);
      return array;
    } catch (RuntimeException e) {
      array.close();
      throw e;
    }
  }

  /** As {@link #allocateBytes}, for structs or pointers. */
  public final <T> DeviceArray.Of<T> allocate(ElementType<T> type, long length) {
    return new DeviceArray.Of<>(allocate(type.element, length), type);
  }

  /** As {@link #allocateBytes}, but full of zeros. */
  public final DeviceArray.OfByte zeroedBytes(long length) {
    return zeroed(allocateBytes(length));
  }

  /** As {@link #zeroedBytes}, for shorts. */
  public final DeviceArray.OfShort zeroedShorts(long length) {
    return zeroed(allocateShorts(length));
  }

  /** As {@link #zeroedBytes}, for ints. */
  public final DeviceArray.OfInt zeroedInts(long length) {
    return zeroed(allocateInts(length));
  }

  /** As {@link #zeroedBytes}, for longs. */
  public final DeviceArray.OfLong zeroedLongs(long length) {
    return zeroed(allocateLongs(length));
  }

  /** As {@link #zeroedBytes}, for floats. */
  public final DeviceArray.OfFloat zeroedFloats(long length) {
    return zeroed(allocateFloats(length));
  }

  /** As {@link #zeroedBytes}, for doubles. */
  public final DeviceArray.OfDouble zeroedDoubles(long length) {
    return zeroed(allocateDoubles(length));
  }

  /** As {@link #zeroedBytes}, for halves. */
  public final DeviceArray.OfHalf zeroedHalves(long length) {
    return zeroed(allocateHalves(length));
  }

  /** As {@link #zeroedBytes}, for bfloat16s. */
  public final DeviceArray.OfBFloat16 zeroedBFloat16s(long length) {
    return zeroed(allocateBFloat16s(length));
  }

  /** As {@link #zeroedBytes}, for {@code __nv_fp8_e4m3}s. */
  public final DeviceArray.OfE4m3 zeroedE4m3s(long length) {
    return zeroed(allocateE4m3s(length));
  }

  /** As {@link #zeroedBytes}, for {@code __nv_fp8_e5m2}s. */
  public final DeviceArray.OfE5m2 zeroedE5m2s(long length) {
    return zeroed(allocateE5m2s(length));
  }

  /** As {@link #zeroedBytes}, for structs or pointers. */
  public final <T> DeviceArray.Of<T> zeroed(ElementType<T> type, long length) {
    return zeroed(allocate(type, length));
  }

  /** Opens a scope that allocates as this does, and closes all that it has made. */
  public final Scope newScope() {
    Scope scope = new Scope(source(), order());
    onMade(scope);
    return scope;
  }

  /** Is told of each inner scope. */
  void onMade(Scope inner) {}

  /** Is told of each array, and may refuse it once it has closed it. */
  void onMade(ArrayView array) {}

  private <A extends DeviceArray> A zeroed(A array) {
    DeviceStream stream = order();
    try {
      if (stream == null) {
        array.device().copies.zero(array.view.region());
      } else {
        array.view.region().fill(stream.queue, 0, 1);
      }
      return array;
    } catch (RuntimeException e) {
      array.close();
      throw e;
    }
  }

  private ArrayView allocateFor(MemorySegment source, Element element) {
    if (source.byteSize() % element.bytes() != 0) {
      throw new IllegalArgumentException(
          "%d bytes are no whole number of %s. Slice them to a multiple of %d."
              .formatted(source.byteSize(), element.plural(), element.bytes()));
    }
    return allocate(element, source.byteSize() / element.bytes(), null);
  }

  private ArrayView allocate(Element element, long length) {
    return allocate(element, length, order());
  }

  private ArrayView allocate(Element element, long length, @Nullable DeviceStream stream) {
    if (length < 0 || length > Long.MAX_VALUE / element.bytes()) {
      throw new IllegalArgumentException(
          "Cannot allocate an " + element.describe(length) + ". Check the length for overflow.");
    }
    MemoryPool source = source();
    Region region =
        source.pool.allocate(
            stream == null ? null : stream.queue,
            length * element.bytes(),
            length,
            element.plural());
    ArrayView array = new ArrayView(source.device, region, true);
    source.device.context.resources.lost.note(array, region.owner);
    onMade(array);
    return array;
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

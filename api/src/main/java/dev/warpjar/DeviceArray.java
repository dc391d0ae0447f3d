package dev.warpjar;

import dev.warpjar.runtime.copy.QueuedCopies;
import dev.warpjar.runtime.copy.StrictDownloads;
import dev.warpjar.runtime.memory.Region;
import dev.warpjar.runtime.memory.StoredPointer;
import java.lang.foreign.MemorySegment;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.function.IntFunction;

/**
 * An array in a device's memory, or in a {@link PinnedBuffer}'s.
 *
 * <p>A copy to or from a Java array or a segment waits for every stream that has used the array,
 * and is complete when it returns. A fill, or a copy on the device or with a {@link PinnedBuffer},
 * is queued on a stream like a launch. Both sides of a copy have the same size, or it is an {@link
 * IllegalArgumentException}: slice the longer one.
 *
 * <p>Slices and the {@code as} methods give views of the same memory. Closing a view closes only
 * that view; closing the array that was allocated closes them all.
 *
 * <p>{@code toArray} throws {@link IllegalStateException} for an array that is longer than Java's
 * can be. Later releases may add element types.
 */
public abstract sealed class DeviceArray implements AutoCloseable {
  private static final int MAX_HEAP_LENGTH = Integer.MAX_VALUE - 8;

  final ArrayView view;
  final Element element;

  private DeviceArray(ArrayView view, Element element) {
    this.view = view;
    this.element = element;
  }

  /** Returns the device that holds the array. */
  public final Device device() {
    return view.device();
  }

  /** Returns the number of elements. */
  public final long length() {
    return byteSize() / element.bytes();
  }

  /** Returns the size in bytes. */
  public final long byteSize() {
    return view.region().bytes();
  }

  /** Tells whether this array, the one that it views, or its device has been closed. */
  public final boolean isClosed() {
    return view.isClosedItself() || view.region().owner.isClosed();
  }

  /**
   * Returns a view of {@code length} elements, from the one at {@code offset}.
   *
   * @throws IndexOutOfBoundsException if they do not all lie in this array
   */
  public abstract DeviceArray slice(long offset, long length);

  /** Overwrites the array with host memory of any kind, in the host's byte order. */
  public final void copyFrom(MemorySegment source) {
    device().copies.upload(source, view.matching(source.byteSize()), null);
    device().pointers.replace(view.region(), List.of(), false);
  }

  /** Reads the array into host memory of any kind. */
  public final void copyTo(MemorySegment destination) {
    device().copies.download(view.matching(destination.byteSize()), destination, null);
    StrictDownloads.check(null, view.region(), null, element.bytes());
  }

  /** Queues a copy from pinned memory, which must keep its content until the copy has ended. */
  public final void copyFrom(PinnedBuffer source, DeviceStream stream) {
    QueuedCopies.toDevice(stream.queue, source.openRange(), view.matching(source.byteSize()), null);
    notePointers(List.of(), stream);
  }

  /** Queues a copy to pinned memory. Wait for the stream or the buffer before reading that. */
  public final void copyTo(PinnedBuffer destination, DeviceStream stream) {
    QueuedCopies.toHost(
        stream.queue, view.matching(destination.byteSize()), destination.openRange(), null);
    StrictDownloads.check(stream.queue, view.region(), null, element.bytes());
  }

  /**
   * Copies to another array. On the same device that is {@link #copyTo(DeviceArray, DeviceStream)}
   * on the default stream. A copy to another device waits for both arrays' streams, and is complete
   * when it returns.
   */
  @SuppressWarnings("ReferenceEquality")
  public final void copyTo(DeviceArray destination) {
    if (destination.device() == device()) {
      copyTo(destination, device().defaultStream());
    } else {
      Region to = matching(destination);
      destination.device().copies.copyFromPeer(device().copies, view.openRegion(), to);
      destination.device().pointers.replace(to, List.of(), false);
    }
  }

  /**
   * Queues a copy to another array of the same device.
   *
   * @throws IllegalArgumentException if the two differ in type or length, or overlap
   */
  public final void copyTo(DeviceArray destination, DeviceStream stream) {
    Region to = matching(destination);
    List<StoredPointer> copied = device().pointers.copiesOf(view.openRegion(), to);
    try {
      QueuedCopies.onDevice(stream.queue, view.region(), to, null);
    } catch (RuntimeException e) {
      copied.forEach(StoredPointer::drop);
      throw e;
    }
    destination.notePointers(copied, stream);
  }

  private void notePointers(List<StoredPointer> queued, DeviceStream stream) {
    device().pointers.replace(view.region(), queued, stream.queue.capture() != null);
  }

  private Region matching(DeviceArray destination) {
    if (!destination.element.isSameAs(element) || destination.length() != length()) {
      throw new IllegalArgumentException(
          "Cannot copy an %s to an %s. Slice or view one to match the other."
              .formatted(this, destination));
    }
    return destination.view.openRegion();
  }

  /**
   * Views rows of {@code length} elements that start {@code stride} apart, from the first element.
   *
   * @throws IllegalArgumentException if they do not all lie in this array
   */
  public final DeviceRows rows(long count, long length, long stride) {
    return new DeviceRows(this, count, length, stride);
  }

  /** Tells whether two arrays share a byte. It waits for nothing. */
  @SuppressWarnings("ReferenceEquality")
  public final boolean overlaps(DeviceArray other) {
    long start = view.region().address();
    long otherStart = other.view.region().address();
    return device() == other.device()
        && Math.max(start, otherStart)
            < Math.min(start + byteSize(), otherStart + other.byteSize());
  }

  /**
   * Returns the {@code CUdeviceptr}, valid until the array is closed. Warpjar does not see work
   * that is given only this number, so let that end before reading or closing the array. {@link
   * StreamLoan#address} needs no such care.
   */
  public final long address() {
    return view.openRegion().export();
  }

  /** Views the same memory as bytes. */
  public final OfByte asBytes() {
    return new OfByte(view.as(Element.BYTE));
  }

  /**
   * Views the same memory as shorts.
   *
   * @throws IllegalArgumentException if it does not start and end on a whole element
   */
  public final OfShort asShorts() {
    return new OfShort(view.as(Element.SHORT));
  }

  /** As {@link #asShorts}, for ints. */
  public final OfInt asInts() {
    return new OfInt(view.as(Element.INT));
  }

  /** As {@link #asShorts}, for longs. */
  public final OfLong asLongs() {
    return new OfLong(view.as(Element.LONG));
  }

  /** As {@link #asShorts}, for floats. */
  public final OfFloat asFloats() {
    return new OfFloat(view.as(Element.FLOAT));
  }

  /** As {@link #asShorts}, for doubles. */
  public final OfDouble asDoubles() {
    return new OfDouble(view.as(Element.DOUBLE));
  }

  /** As {@link #asShorts}, for halves. */
  public final OfHalf asHalves() {
    return new OfHalf(view.as(Element.HALF));
  }

  /** As {@link #asShorts}, for bfloat16s. */
  public final OfBFloat16 asBFloat16s() {
    return new OfBFloat16(view.as(Element.BFLOAT16));
  }

  /** As {@link #asBytes}, for {@code __nv_fp8_e4m3}s. */
  public final OfE4m3 asE4m3s() {
    return new OfE4m3(view.as(Element.E4M3));
  }

  /** As {@link #asBytes}, for {@code __nv_fp8_e5m2}s. */
  public final OfE5m2 asE5m2s() {
    return new OfE5m2(view.as(Element.E5M2));
  }

  /** As {@link #asShorts}, for structs or pointers. */
  public final <T> Of<T> as(ElementType<T> type) {
    return new Of<>(view.as(type.element, type.alignment), type);
  }

  /**
   * Closes the array without waiting. Its pool reuses the memory behind the work that uses it, and
   * once no other array stores a pointer to it.
   */
  @Override
  public final void close() {
    view.close();
  }

  @Override
  public final String toString() {
    return element.describe(length());
  }

  final void fillBits(long bits, DeviceStream stream) {
    view.openRegion().fill(stream.queue, bits, element.bytes());
    notePointers(List.of(), stream);
  }

  /** Returns a new Java array of the content. That is made while the device is still at work. */
  final Object readIntoNew(IntFunction<MemorySegment> newArray) {
    int length = heapLength();
    MemorySegment host =
        device().copies.download(view.openRegion(), () -> newArray.apply(length), null);
    StrictDownloads.check(null, view.region(), null, element.bytes());
    return host.heapBase().orElseThrow();
  }

  final int heapLength() {
    if (length() > MAX_HEAP_LENGTH) {
      throw new IllegalStateException(
          "An " + this + " is longer than a Java array. Read slices, or copy to a MemorySegment.");
    }
    return (int) length();
  }

  /** An array of 8-bit values: {@code char}, {@code bool}, or the bits of fp8. */
  public static final class OfByte extends DeviceArray {
    OfByte(ArrayView view) {
      super(view, Element.BYTE);
    }

    @Override
    public OfByte slice(long offset, long length) {
      return new OfByte(view.slice(offset, length, element));
    }

    /** Queues a fill on the default stream. */
    public void fill(byte value) {
      fill(value, device().defaultStream());
    }

    /** Queues a fill. */
    public void fill(byte value, DeviceStream stream) {
      fillBits(value, stream);
    }

    /** Overwrites the array. */
    public void copyFrom(byte[] source) {
      copyFrom(MemorySegment.ofArray(source));
    }

    /** Reads the array. */
    public void copyTo(byte[] destination) {
      copyTo(MemorySegment.ofArray(destination));
    }

    /** Reads the array into a new one. */
    public byte[] toArray() {
      return (byte[]) readIntoNew(length -> MemorySegment.ofArray(new byte[length]));
    }
  }

  /** An array of 16-bit integers, signed or not. */
  public static final class OfShort extends DeviceArray {
    OfShort(ArrayView view) {
      super(view, Element.SHORT);
    }

    @Override
    public OfShort slice(long offset, long length) {
      return new OfShort(view.slice(offset, length, element));
    }

    /** Queues a fill on the default stream. */
    public void fill(short value) {
      fill(value, device().defaultStream());
    }

    /** Queues a fill. */
    public void fill(short value, DeviceStream stream) {
      fillBits(value, stream);
    }

    /** Overwrites the array. */
    public void copyFrom(short[] source) {
      copyFrom(MemorySegment.ofArray(source));
    }

    /** Reads the array. */
    public void copyTo(short[] destination) {
      copyTo(MemorySegment.ofArray(destination));
    }

    /** Reads the array into a new one. */
    public short[] toArray() {
      return (short[]) readIntoNew(length -> MemorySegment.ofArray(new short[length]));
    }
  }

  /** An array of 32-bit integers, signed or not. */
  public static final class OfInt extends DeviceArray {
    OfInt(ArrayView view) {
      super(view, Element.INT);
    }

    @Override
    public OfInt slice(long offset, long length) {
      return new OfInt(view.slice(offset, length, element));
    }

    /** Queues a fill on the default stream. */
    public void fill(int value) {
      fill(value, device().defaultStream());
    }

    /** Queues a fill. */
    public void fill(int value, DeviceStream stream) {
      fillBits(value, stream);
    }

    /** Overwrites the array. */
    public void copyFrom(int[] source) {
      copyFrom(MemorySegment.ofArray(source));
    }

    /** Reads the array. */
    public void copyTo(int[] destination) {
      copyTo(MemorySegment.ofArray(destination));
    }

    /** Reads the array into a new one. */
    public int[] toArray() {
      return (int[]) readIntoNew(length -> MemorySegment.ofArray(new int[length]));
    }
  }

  /** An array of 64-bit integers, signed or not. */
  public static final class OfLong extends DeviceArray {
    OfLong(ArrayView view) {
      super(view, Element.LONG);
    }

    @Override
    public OfLong slice(long offset, long length) {
      return new OfLong(view.slice(offset, length, element));
    }

    /** Queues a fill on the default stream. */
    public void fill(long value) {
      fill(value, device().defaultStream());
    }

    /** Queues a fill. */
    public void fill(long value, DeviceStream stream) {
      fillBits(value, stream);
    }

    /** Overwrites the array. */
    public void copyFrom(long[] source) {
      copyFrom(MemorySegment.ofArray(source));
    }

    /** Reads the array. */
    public void copyTo(long[] destination) {
      copyTo(MemorySegment.ofArray(destination));
    }

    /** Reads the array into a new one. */
    public long[] toArray() {
      return (long[]) readIntoNew(length -> MemorySegment.ofArray(new long[length]));
    }
  }

  /** An array of {@code float}s. */
  public static final class OfFloat extends DeviceArray {
    OfFloat(ArrayView view) {
      super(view, Element.FLOAT);
    }

    @Override
    public OfFloat slice(long offset, long length) {
      return new OfFloat(view.slice(offset, length, element));
    }

    /** Queues a fill on the default stream. */
    public void fill(float value) {
      fill(value, device().defaultStream());
    }

    /** Queues a fill. */
    public void fill(float value, DeviceStream stream) {
      fillBits(Float.floatToRawIntBits(value), stream);
    }

    /** Overwrites the array. */
    public void copyFrom(float[] source) {
      copyFrom(MemorySegment.ofArray(source));
    }

    /** Reads the array. */
    public void copyTo(float[] destination) {
      copyTo(MemorySegment.ofArray(destination));
    }

    /** Reads the array into a new one. */
    public float[] toArray() {
      return (float[]) readIntoNew(length -> MemorySegment.ofArray(new float[length]));
    }
  }

  /** An array of {@code double}s. */
  public static final class OfDouble extends DeviceArray {
    OfDouble(ArrayView view) {
      super(view, Element.DOUBLE);
    }

    @Override
    public OfDouble slice(long offset, long length) {
      return new OfDouble(view.slice(offset, length, element));
    }

    /** Queues a fill on the default stream. */
    public void fill(double value) {
      fill(value, device().defaultStream());
    }

    /** Queues a fill. */
    public void fill(double value, DeviceStream stream) {
      fillBits(Double.doubleToRawLongBits(value), stream);
    }

    /** Overwrites the array. */
    public void copyFrom(double[] source) {
      copyFrom(MemorySegment.ofArray(source));
    }

    /** Reads the array. */
    public void copyTo(double[] destination) {
      copyTo(MemorySegment.ofArray(destination));
    }

    /** Reads the array into a new one. */
    public double[] toArray() {
      return (double[]) readIntoNew(length -> MemorySegment.ofArray(new double[length]));
    }
  }

  /**
   * An array of {@code __half}s, rounded from and widened to {@code float}. {@link #asShorts} has
   * the bits.
   */
  public static final class OfHalf extends DeviceArray {
    OfHalf(ArrayView view) {
      super(view, Element.HALF);
    }

    @Override
    public OfHalf slice(long offset, long length) {
      return new OfHalf(view.slice(offset, length, element));
    }

    /** Queues a fill on the default stream. */
    public void fill(float value) {
      fill(value, device().defaultStream());
    }

    /** Queues a fill. */
    public void fill(float value, DeviceStream stream) {
      fillBits(NarrowFloat.HALF.narrow(value), stream);
    }

    /** Overwrites the array. */
    public void copyFrom(float[] source) {
      NarrowFloat.HALF.write(source, this);
    }

    /** Reads the array. */
    public void copyTo(float[] destination) {
      NarrowFloat.HALF.read(this, destination);
    }

    /** Reads the array into a new one. */
    public float[] toArray() {
      float[] copy = new float[heapLength()];
      copyTo(copy);
      return copy;
    }
  }

  /** An array of {@code __nv_bfloat16}s, converted as in {@link OfHalf}. */
  public static final class OfBFloat16 extends DeviceArray {
    OfBFloat16(ArrayView view) {
      super(view, Element.BFLOAT16);
    }

    @Override
    public OfBFloat16 slice(long offset, long length) {
      return new OfBFloat16(view.slice(offset, length, element));
    }

    /** Queues a fill on the default stream. */
    public void fill(float value) {
      fill(value, device().defaultStream());
    }

    /** Queues a fill. */
    public void fill(float value, DeviceStream stream) {
      fillBits(NarrowFloat.BFLOAT16.narrow(value), stream);
    }

    /** Overwrites the array. */
    public void copyFrom(float[] source) {
      NarrowFloat.BFLOAT16.write(source, this);
    }

    /** Reads the array. */
    public void copyTo(float[] destination) {
      NarrowFloat.BFLOAT16.read(this, destination);
    }

    /** Reads the array into a new one. */
    public float[] toArray() {
      float[] copy = new float[heapLength()];
      copyTo(copy);
      return copy;
    }
  }

  /**
   * An array of {@code __nv_fp8_e4m3}s. A {@code float} becomes the nearest finite one, within
   * ±448. {@link #asBytes} has the bits.
   */
  public static final class OfE4m3 extends DeviceArray {
    OfE4m3(ArrayView view) {
      super(view, Element.E4M3);
    }

    @Override
    public OfE4m3 slice(long offset, long length) {
      return new OfE4m3(view.slice(offset, length, element));
    }

    /** Queues a fill on the default stream. */
    public void fill(float value) {
      fill(value, device().defaultStream());
    }

    /** Queues a fill. */
    public void fill(float value, DeviceStream stream) {
      fillBits(Float8.E4M3.narrow(value), stream);
    }

    /** Overwrites the array. */
    public void copyFrom(float[] source) {
      Float8.E4M3.write(source, this);
    }

    /** Reads the array. */
    public void copyTo(float[] destination) {
      Float8.E4M3.read(this, destination);
    }

    /** Reads the array into a new one. */
    public float[] toArray() {
      float[] copy = new float[heapLength()];
      copyTo(copy);
      return copy;
    }
  }

  /** An array of {@code __nv_fp8_e5m2}s, converted as in {@link OfE4m3}, within ±57,344. */
  public static final class OfE5m2 extends DeviceArray {
    OfE5m2(ArrayView view) {
      super(view, Element.E5M2);
    }

    @Override
    public OfE5m2 slice(long offset, long length) {
      return new OfE5m2(view.slice(offset, length, element));
    }

    /** Queues a fill on the default stream. */
    public void fill(float value) {
      fill(value, device().defaultStream());
    }

    /** Queues a fill. */
    public void fill(float value, DeviceStream stream) {
      fillBits(Float8.E5M2.narrow(value), stream);
    }

    /** Overwrites the array. */
    public void copyFrom(float[] source) {
      Float8.E5M2.write(source, this);
    }

    /** Reads the array. */
    public void copyTo(float[] destination) {
      Float8.E5M2.read(this, destination);
    }

    /** Reads the array into a new one. */
    public float[] toArray() {
      float[] copy = new float[heapLength()];
      copyTo(copy);
      return copy;
    }
  }

  /**
   * An array of structs, or of pointers. An array that is stored in it stays alive while it is
   * there, closed or not, and work that can reach it counts as its use. Pointers that a kernel
   * wrote or copied keep nothing alive.
   *
   * <p>A pointer is read back as the array that was stored, or as a view from where a kernel has
   * moved it within a stored array. Any other is an empty array with that {@link #address}. A null
   * pointer is null only in a {@code @nullable} field, and elsewhere an empty array too.
   *
   * @param <T> a generated record, or a kind of {@code DeviceArray}
   */
  public static final class Of<T> extends DeviceArray {
    private final ElementType<T> type;

    Of(ArrayView view, ElementType<T> type) {
      super(view, type.element);
      this.type = type;
    }

    /** Returns the type of the elements. */
    public ElementType<T> type() {
      return type;
    }

    @Override
    public Of<T> slice(long offset, long length) {
      return new Of<>(view.slice(offset, length, element), type);
    }

    /** Views one field of one element. A field that is no array is one of length 1. */
    public <A extends DeviceArray> A field(long index, ElementType.Field<T, A> field) {
      return field.view.apply(at(index).asBytes().slice(field.offset, field.bytes));
    }

    private Of<T> at(long index) {
      return slice(Objects.checkIndex(index, length()), 1);
    }

    /** Reads one element. */
    public T get(long index) {
      return ElementCopies.read(at(index)).getFirst();
    }

    /** Queues a read of one element. The future completes once the stream has come that far. */
    public CompletableFuture<T> get(long index, DeviceStream stream) {
      Of<T> source = at(index);
      Of<T> copy = device().allocate(type, 1);
      try {
        source.copyTo(copy, stream);
        return stream
            .whenDone()
            .thenApply(_ -> copy.get(0))
            .whenComplete((_, _) -> copy.close())
            .copy();
      } catch (RuntimeException e) {
        copy.close();
        throw e;
      }
    }

    /** Overwrites one element. */
    public void set(long index, T value) {
      at(index).copyFrom(Collections.singletonList(value));
    }

    /** Queues a write of one element. */
    public void set(long index, T value, DeviceStream stream) {
      Of<T> destination = at(index);
      try (Of<T> staged = device().upload(type, Collections.singletonList(value))) {
        staged.copyTo(destination, stream);
      }
    }

    /** Overwrites the array. If any value is refused, it stays as it was. */
    public void copyFrom(List<? extends T> values) {
      ElementCopies.overwrite(this, values);
    }

    /** Reads the array into a new list. */
    public List<T> toList() {
      return ElementCopies.read(this);
    }
  }
}

package dev.warpjar;

import static java.lang.invoke.MethodHandles.byteArrayViewVarHandle;
import static java.nio.ByteOrder.LITTLE_ENDIAN;

import dev.warpjar.area.StoredArea;
import dev.warpjar.runtime.launch.ArgumentBlock;
import dev.warpjar.runtime.memory.Region;
import dev.warpjar.runtime.memory.StoredPointer;
import java.lang.invoke.VarHandle;
import java.util.List;
import java.util.function.BiConsumer;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * What generated code calls. Jars that were built against this version keep working in every later
 * release. Programs have no need of it.
 */
public final class BindingV1 {
  private BindingV1() {}

  /** The base of a generated area, which opens its own resources. */
  public abstract static class Area extends StoredArea {
    /** Reads nothing yet. */
    protected Area(String name) {
      super(name);
    }

    /** As above, for a class that fits only files with these fingerprints, separated by blanks. */
    protected Area(String name, String... fingerprints) {
      super(name, List.of(fingerprints));
    }
  }

  /**
   * Starts a launch whose arguments are all zero, and holds its stream until the call is closed.
   *
   * @throws IllegalArgumentException if the launch names another device's stream
   */
  public static Call begin(Kernel kernel, Launch launch) {
    return begin(kernel, launch, kernel.module.device().defaultStream());
  }

  /** As {@link #begin(Kernel, Launch)}, with a stream for a launch that names none. */
  @SuppressWarnings("ReferenceEquality")
  public static Call begin(Kernel kernel, Launch launch, DeviceStream otherwise) {
    kernel.module.checkOpen();
    Call call = launch.streamOr(otherwise).call;
    call.block.begin(kernel.loaded);
    if (call.shape != launch) { // Under G1 even a store that changes nothing costs a fence.
      call.shape = launch;
    }
    return call;
  }

  /**
   * Checks a Java array against the C++ array that it stands for.
   *
   * @throws IllegalArgumentException if their lengths differ
   */
  public static void checkLength(String name, int length, int declared) {
    if (length != declared) {
      throw new IllegalArgumentException(
          "%s has %d elements, but C++ declares %d. Pass exactly that many."
              .formatted(name, length, declared));
    }
  }

  /**
   * Returns a stream that a module's launches can be bound to.
   *
   * @throws IllegalArgumentException if it is another device's
   */
  public static DeviceStream checkStream(KernelModule module, DeviceStream stream) {
    if (!stream.device().equals(module.device())) {
      throw new IllegalArgumentException(
          "The kernels and the stream belong to different Devices. Take both from one.");
    }
    return stream;
  }

  /**
   * Writes a struct at an offset.
   *
   * @param <T> its record
   */
  public interface Encoder<T> {
    /** Writes every field. */
    void write(T value, Writer out, int at);
  }

  /**
   * Reads a struct at an offset.
   *
   * @param <T> its record
   */
  public interface Decoder<T> {
    /** Reads every field. */
    T read(Reader in, int at);
  }

  /** Describes a struct. Those of one name and layout are one type, in whichever area. */
  public static <T> ElementType<T> struct(
      String name, long layout, int bytes, int alignment, Encoder<T> encoder, Decoder<T> decoder) {
    return new ElementType<>(
        new Element(bytes, name + " structs", layout), alignment, encoder, decoder, null);
  }

  /** As {@link ElementType#pointerTo(Class)}, under a name that no field of a struct can hide. */
  public static <A extends DeviceArray> ElementType<A> pointerTo(Class<A> array) {
    return ElementType.pointerTo(array);
  }

  /** As {@link ElementType#pointerTo(ElementType)}. */
  public static <T> ElementType<DeviceArray.Of<T>> pointerTo(ElementType<T> elements) {
    return ElementType.pointerTo(elements);
  }

  /** Returns {@link TensorMap#TYPE}, as {@link #pointerTo(Class)} does its types. */
  public static ElementType<TensorMap> tensorMap() {
    return TensorMap.TYPE;
  }

  /** Writes a struct whose record another class declares. */
  public static <T> void write(ElementType<T> type, T value, Writer out, int at) {
    type.encoder.write(value, out, at);
  }

  /** Reads a struct whose record another class declares. */
  public static <T> T read(ElementType<T> type, Reader in, int at) {
    return type.decoder.read(in, at);
  }

  /** Describes a field, which {@code view} is given as bytes. */
  public static <T, A extends DeviceArray> ElementType.Field<T, A> field(
      int offset, int bytes, Function<DeviceArray, A> view) {
    return new ElementType.Field<>(offset, bytes, view);
  }

  /**
   * Checks an array for a pointer to structs, where Java's type would let any through.
   *
   * @throws IllegalArgumentException if it holds other structs, or pointers
   */
  @SuppressWarnings("exports")
  public static void checkElements(String name, @Nullable DeviceArray array, ElementType<?> type) {
    if (array instanceof DeviceArray.Of<?> && !array.element.isSameAs(type.element)) {
      throw new IllegalArgumentException(
          "%s points to %s, but was given an %s%s. Allocate it with that struct's TYPE."
              .formatted(
                  name,
                  type,
                  array,
                  array.element.plural().equals(type.toString()) ? " of another layout" : ""));
    }
  }

  /**
   * Checks an argument of a family's instance, whose type is not the same in all of them.
   *
   * @throws IllegalArgumentException if it is not of this instance's
   */
  @SuppressWarnings({"exports", "unchecked", "TypeParameterUnusedInFormals", "NullAway"})
  public static <T extends @Nullable Object> T narrow(
      String name, @Nullable Object value, Class<?> type, KernelFamily.Instance instance) {
    if (value != null && !type.isInstance(value)) {
      throw new IllegalArgumentException(
          "%s of %s is a %s, but was given %s. Choose the instance for that type."
              .formatted(
                  name,
                  instance,
                  type.getSimpleName(),
                  value instanceof DeviceArray
                      ? "an " + value
                      : "a " + value.getClass().getSimpleName()));
    }
    return (T) value;
  }

  /** Makes a family. */
  public static <K extends KernelFamily.Instance> KernelFamily<K> family(List<K> instances) {
    return new KernelFamily<>(instances);
  }

  /**
   * Finds a variable, which can be neither read nor written yet.
   *
   * @throws IllegalArgumentException if the module has no such variable
   */
  public static <T> DeviceVariable<T> variable(KernelModule module, String symbol) {
    return new DeviceVariable<>(symbol, module.variable(symbol), null, null);
  }

  /** Returns a variable that can be read. */
  public static <T> DeviceVariable<T> readable(
      DeviceVariable<T> variable, Function<Reader, T> decoder) {
    return variable.withDecoder(decoder);
  }

  /** Returns a variable that can be written. */
  public static <T> DeviceVariable<T> writable(
      DeviceVariable<T> variable, BiConsumer<Writer, T> encoder) {
    return variable.withEncoder(encoder);
  }

  /** A module's kernels. Each is looked up at its first use, when the driver loads its code. */
  public static final class Kernels {
    private final KernelModule module;
    private final @Nullable Kernel[] found;

    /** Looks nothing up yet. */
    public Kernels(KernelModule module, int count) {
      this.module = module;
      this.found = new Kernel[count];
    }

    /** Returns a kernel. Each name always comes with the same index. */
    public Kernel get(int index, String name) {
      Kernel kernel = found[index];
      if (kernel == null) {
        kernel = module.kernel(name);
        found[index] = kernel; // Threads may race: a kernel's fields are final.
      }
      return kernel;
    }
  }

  /** One launch in the making. Its stream reuses it, so it is valid only until it is closed. */
  public static final class Call implements AutoCloseable {
    private static final Launch NOTHING = Launch.over(0);

    private final ArgumentBlock block;
    private final ArgumentWriter writer;
    private Launch shape = NOTHING;

    Call(ArgumentBlock block) {
      this.block = block;
      this.writer = new ArgumentWriter(block);
    }

    /** Returns a writer for one argument, from 0, which is valid until the next is asked for. */
    public Writer argument(int index) {
      writer.index = index;
      return writer;
    }

    /**
     * Queues the kernel.
     *
     * @throws dev.warpjar.model.LaunchException naming the limit, if the driver refuses the shape
     */
    public void launch() {
      block.launch(
          shape.grid(),
          shape.block(),
          shape.sharedBytes(),
          shape.isCooperative(),
          shape.isDependent,
          shape.cluster);
    }

    /** Lets go of the stream, whether or not the kernel was launched. */
    @Override
    public void close() {
      if (block.isOpenOnThisThread()) {
        block.end();
      }
    }
  }

  /** Writes the parts of one value at their offsets in it. */
  public sealed interface Writer permits ArgumentWriter, HostWriter {
    /** Writes a {@code bool}. */
    default void putBoolean(int offset, boolean value) {
      putByte(offset, (byte) (value ? 1 : 0));
    }

    /** Writes 8 bits. */
    void putByte(int offset, byte value);

    /** Writes 16 bits. */
    void putShort(int offset, short value);

    /** Writes 32 bits. */
    void putInt(int offset, int value);

    /** Writes 64 bits. */
    void putLong(int offset, long value);

    /** Writes a {@code float}. */
    default void putFloat(int offset, float value) {
      putInt(offset, Float.floatToRawIntBits(value));
    }

    /** Writes a {@code double}. */
    default void putDouble(int offset, double value) {
      putLong(offset, Double.doubleToRawLongBits(value));
    }

    /** Writes the nearest {@code __half}. */
    default void putHalf(int offset, float value) {
      putShort(offset, NarrowFloat.HALF.narrow(value));
    }

    /** Writes the nearest {@code __nv_bfloat16}. */
    default void putBFloat16(int offset, float value) {
      putShort(offset, NarrowFloat.BFLOAT16.narrow(value));
    }

    /** Writes the nearest finite {@code __nv_fp8_e4m3}. */
    default void putE4m3(int offset, float value) {
      putByte(offset, Float8.E4M3.narrow(value));
    }

    /** Writes the nearest finite {@code __nv_fp8_e5m2}. */
    default void putE5m2(int offset, float value) {
      putByte(offset, Float8.E5M2.narrow(value));
    }

    /** Writes 64 bits of which PTX does not say whether they are an integer or an address. */
    @SuppressWarnings("exports")
    default void putWord(int offset, @Nullable Object value) {
      switch (value) {
        case null -> putLong(offset, 0);
        case DeviceArray array -> putArray(offset, array, 1);
        case Long _, Integer _ -> putLong(offset, ((Number) value).longValue());
        default ->
            throw new IllegalArgumentException(
                "A 64-bit parameter cannot take a %s. Pass a long, a DeviceArray or null."
                    .formatted(value.getClass().getSimpleName()));
      }
    }

    /**
     * Writes an array's address, and keeps the array's memory until the kernel has ended.
     *
     * @param alignment the pointee's, a power of two
     * @throws IllegalArgumentException if the array is misaligned or another device's
     */
    void putArray(int offset, DeviceArray array, int alignment);

    /** As {@link #putArray}, but writes a null pointer for null. */
    @SuppressWarnings("exports")
    default void putNullableArray(int offset, @Nullable DeviceArray array, int alignment) {
      if (array == null) {
        putLong(offset, 0);
      } else {
        putArray(offset, array, alignment);
      }
    }
  }

  /** Reads the parts of one value at their offsets in it. */
  public static final class Reader {
    private static final VarHandle SHORTS = byteArrayViewVarHandle(short[].class, LITTLE_ENDIAN);
    private static final VarHandle INTS = byteArrayViewVarHandle(int[].class, LITTLE_ENDIAN);
    private static final VarHandle LONGS = byteArrayViewVarHandle(long[].class, LITTLE_ENDIAN);

    private final byte[] bytes;
    private final Device device;
    private final Region source;

    Reader(byte[] bytes, Device device, Region source) {
      this.bytes = bytes;
      this.device = device;
      this.source = source;
    }

    /** Reads a pointer of a type from {@code ElementType.pointerTo}. */
    public <A extends DeviceArray> A getArray(int offset, ElementType<A> pointer) {
      return pointer.decoder.read(this, offset);
    }

    /** As {@link #getArray}, but gives null for a null pointer. */
    @SuppressWarnings("exports")
    public <A extends DeviceArray> @Nullable A getNullableArray(
        int offset, ElementType<A> pointer) {
      return getLong(offset) == 0 ? null : getArray(offset, pointer);
    }

    @SuppressWarnings("unchecked") // The target has said that it fits.
    <A> A getArray(int offset, ElementType.Target<A> target) {
      long address = getLong(offset);
      StoredPointer known = device.pointers.find(source, source.address() + offset, address);
      if (known == null) {
        return target.array().apply(new ArrayView(device, device.pointers.unknown(address), false));
      }
      Region whole = known.target();
      long skipped = address - whole.address();
      if (skipped == 0 && known.array() instanceof DeviceArray array && target.fits().test(array)) {
        return (A) array;
      }
      long rest = whole.bytes() - skipped;
      return target
          .array()
          .apply(
              new ArrayView(
                  device, whole.slice(skipped, rest - rest % target.element().bytes()), false));
    }

    TensorMap getTensorMap(int offset) {
      StoredPointer stored = device.pointers.at(source, source.address() + offset);
      if (stored != null
          && stored.array() instanceof TensorMap map
          && IntStream.range(0, map.words().length)
              .allMatch(i -> map.words()[i] == getLong(offset + i * Long.BYTES))) {
        return map;
      }
      throw new IllegalStateException(
          "This tensor map was not stored from Java, or a kernel has changed it. Read the array as bytes.");
    }

    /** Reads a {@code bool}. */
    public boolean getBoolean(int offset) {
      return getByte(offset) != 0;
    }

    /** Reads 8 bits. */
    public byte getByte(int offset) {
      return bytes[offset];
    }

    /** Reads 16 bits. */
    public short getShort(int offset) {
      return (short) SHORTS.get(bytes, offset);
    }

    /** Reads 32 bits. */
    public int getInt(int offset) {
      return (int) INTS.get(bytes, offset);
    }

    /** Reads 64 bits. */
    public long getLong(int offset) {
      return (long) LONGS.get(bytes, offset);
    }

    /** Reads a {@code float}. */
    public float getFloat(int offset) {
      return Float.intBitsToFloat(getInt(offset));
    }

    /** Reads a {@code double}. */
    public double getDouble(int offset) {
      return Double.longBitsToDouble(getLong(offset));
    }

    /** Reads a {@code __half}. */
    public float getHalf(int offset) {
      return NarrowFloat.HALF.widen(getShort(offset));
    }

    /** Reads a {@code __nv_bfloat16}. */
    public float getBFloat16(int offset) {
      return NarrowFloat.BFLOAT16.widen(getShort(offset));
    }

    /** Reads a {@code __nv_fp8_e4m3}. */
    public float getE4m3(int offset) {
      return Float8.E4M3.widen(getByte(offset));
    }

    /** Reads a {@code __nv_fp8_e5m2}. */
    public float getE5m2(int offset) {
      return Float8.E5M2.widen(getByte(offset));
    }
  }
}

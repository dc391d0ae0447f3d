package dev.warpjar;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.lang.foreign.ValueLayout.JAVA_INT_UNALIGNED;
import static java.lang.foreign.ValueLayout.JAVA_LONG_UNALIGNED;
import static java.lang.foreign.ValueLayout.JAVA_SHORT_UNALIGNED;

import dev.warpjar.area.StoredArea;
import dev.warpjar.runtime.launch.ArgumentBlock;
import java.lang.foreign.MemorySegment;
import java.util.function.BiConsumer;
import java.util.function.Function;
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
  }

  /**
   * Starts a launch whose arguments are all zero, and holds its stream until the call is closed.
   *
   * @throws IllegalArgumentException if the launch names another device's stream
   */
  @SuppressWarnings("ReferenceEquality")
  public static Call begin(Kernel kernel, Launch launch) {
    kernel.module.checkOpen();
    Call call = launch.streamOr(kernel.module.device().defaultStream()).call;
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
          shape.grid(), shape.block(), shape.sharedBytes(), shape.isCooperative(), shape.cluster);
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
  public sealed interface Writer permits ArgumentWriter, VariableWriter {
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
    private final MemorySegment bytes;

    Reader(MemorySegment bytes) {
      this.bytes = bytes;
    }

    /** Reads a {@code bool}. */
    public boolean getBoolean(int offset) {
      return getByte(offset) != 0;
    }

    /** Reads 8 bits. */
    public byte getByte(int offset) {
      return bytes.get(JAVA_BYTE, offset);
    }

    /** Reads 16 bits. */
    public short getShort(int offset) {
      return bytes.get(JAVA_SHORT_UNALIGNED, offset);
    }

    /** Reads 32 bits. */
    public int getInt(int offset) {
      return bytes.get(JAVA_INT_UNALIGNED, offset);
    }

    /** Reads 64 bits. */
    public long getLong(int offset) {
      return bytes.get(JAVA_LONG_UNALIGNED, offset);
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

package dev.warpjar;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.lang.foreign.ValueLayout.JAVA_INT_UNALIGNED;
import static java.lang.foreign.ValueLayout.JAVA_LONG_UNALIGNED;
import static java.lang.foreign.ValueLayout.JAVA_SHORT_UNALIGNED;

import dev.warpjar.area.StoredArea;
import dev.warpjar.runtime.ArgumentBlock;
import dev.warpjar.runtime.Region;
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
   */
  public static Call begin(Kernel kernel, Launch launch) {
    kernel.module.checkOpen();
    Call call = launch.streamOr(kernel.module.device().defaultStream()).call;
    call.block.begin(kernel.loaded);
    call.shape = launch;
    return call;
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

    /** Queues the kernel. */
    public void launch() {
      block.launch(shape.grid(), shape.block(), shape.sharedBytes(), shape.isCooperative());
    }

    @Override
    public void close() {
      if (block.isOpenOnThisThread()) {
        block.end();
      }
    }
  }

  /** Writes the parts of one value at their offsets in it. */
  public sealed interface Writer {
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

  private static final class ArgumentWriter implements Writer {
    private final ArgumentBlock block;
    private int index;

    ArgumentWriter(ArgumentBlock block) {
      this.block = block;
    }

    @Override
    public void putByte(int offset, byte value) {
      block.memory().set(JAVA_BYTE, block.locate(index, offset, Byte.BYTES), value);
    }

    @Override
    public void putShort(int offset, short value) {
      block.memory().set(JAVA_SHORT_UNALIGNED, block.locate(index, offset, Short.BYTES), value);
    }

    @Override
    public void putInt(int offset, int value) {
      block.memory().set(JAVA_INT_UNALIGNED, block.locate(index, offset, Integer.BYTES), value);
    }

    @Override
    public void putLong(int offset, long value) {
      block.memory().set(JAVA_LONG_UNALIGNED, block.locate(index, offset, Long.BYTES), value);
    }

    @Override
    public void putArray(int offset, DeviceArray array, int alignment) {
      if (array == null) {
        throw new NullPointerException(argumentName() + " is null. Pass an array.");
      }
      Region region = array.view.region();
      if (!block.isOnDeviceOf(region)) {
        throw new IllegalArgumentException(
            argumentName() + " belongs to another Device. Take it from the kernel's.");
      }
      if (array.view.isClosedItself() || !block.tryUse(region)) {
        throw new IllegalStateException(
            argumentName() + " is a closed array. Close it after its last launch.");
      }
      if ((region.address() & (alignment - 1)) != 0) {
        throw new IllegalArgumentException(
            "%s is a slice that is not aligned to %d bytes, as its type needs. Slice at a multiple."
                .formatted(argumentName(), alignment));
      }
      putLong(offset, region.address());
    }

    private String argumentName() {
      var signature = block.signature();
      return "Argument %d (%s) of %s"
          .formatted(index + 1, signature.parameters().get(index).name(), signature.name());
    }
  }
}

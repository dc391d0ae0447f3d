package dev.warpjar;

import java.lang.foreign.MemorySegment;
import java.util.function.BiConsumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * A {@code __device__} or {@code __constant__} variable of a loaded area. Generated classes return
 * these. Reading and writing are ordered after the launches of the area's kernels.
 *
 * @param <T> the variable's type in Java
 */
public final class DeviceVariable<T> {
  private final String name;
  private final DeviceArray.OfByte memory;
  private final @Nullable Function<BindingV1.Reader, T> decoder;
  private final @Nullable BiConsumer<BindingV1.Writer, T> encoder;

  DeviceVariable(
      String name,
      DeviceArray.OfByte memory,
      @Nullable Function<BindingV1.Reader, T> decoder,
      @Nullable BiConsumer<BindingV1.Writer, T> encoder) {
    this.name = name;
    this.memory = memory;
    this.decoder = decoder;
    this.encoder = encoder;
  }

  DeviceVariable<T> withDecoder(Function<BindingV1.Reader, T> reading) {
    return new DeviceVariable<>(name, memory, reading, encoder);
  }

  DeviceVariable<T> withEncoder(BiConsumer<BindingV1.Writer, T> writing) {
    return new DeviceVariable<>(name, memory, decoder, writing);
  }

  /**
   * Waits for the area's kernels, and reads the value.
   *
   * @throws UnsupportedOperationException if the value holds a pointer
   */
  public T get() {
    if (decoder == null) {
      throw new UnsupportedOperationException(
          "Variable " + name + " holds a pointer, which Java cannot follow. Use asBytes().");
    }
    return decoder.apply(new BindingV1.Reader(MemorySegment.ofArray(memory.toArray())));
  }

  /**
   * Sets the value for later launches. Those do not know of an array that the value points to: wait
   * for them before you read or close it.
   *
   * @throws IllegalArgumentException if a Java array in the value has another length than in C++,
   *     or a device array is misaligned or another device's
   * @throws UnsupportedOperationException if the variable is {@code const}
   */
  public void set(T value) {
    if (encoder == null) {
      throw new UnsupportedOperationException(
          "Variable "
              + name
              + " is const, so kernels may have its value built in. Drop the const.");
    }
    byte[] bytes = new byte[Math.toIntExact(memory.byteSize())];
    encoder.accept(new VariableWriter(name, memory.device(), MemorySegment.ofArray(bytes)), value);
    memory.copyFrom(bytes);
  }

  /** Views the variable's memory, as {@link KernelModule#variable} does. */
  public DeviceArray.OfByte asBytes() {
    return memory.asBytes();
  }

  @Override
  public String toString() {
    return "variable " + name;
  }
}

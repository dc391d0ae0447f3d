package dev.warpjar;

import dev.warpjar.runtime.memory.Region;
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
   * <p>A pointer comes back as in a {@link DeviceArray.Of}.
   *
   * @throws UnsupportedOperationException if the value holds a pointer, and its class was generated
   *     by release 0.1.0
   */
  public T get() {
    if (decoder == null) {
      throw new UnsupportedOperationException(
          "Variable "
              + name
              + " holds a pointer, which its class cannot follow. Build it again, or use asBytes().");
    }
    return decoder.apply(
        new BindingV1.Reader(memory.toArray(), memory.device(), memory.view.region()));
  }

  /**
   * Sets the value for later launches. An array that it points to stays alive meanwhile, and counts
   * as used by each of them.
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
    Region region = memory.view.openRegion();
    try (HostWriter out = new HostWriter(this, memory.device(), region)) {
      out.moveTo(bytes, 0);
      encoder.accept(out, value);
      out.awaitTargets();
      memory.device().copies.upload(MemorySegment.ofArray(bytes), region, null);
      out.commit();
    }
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

package dev.warpjar;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.lang.foreign.ValueLayout.JAVA_INT_UNALIGNED;
import static java.lang.foreign.ValueLayout.JAVA_LONG_UNALIGNED;
import static java.lang.foreign.ValueLayout.JAVA_SHORT_UNALIGNED;

import java.lang.foreign.MemorySegment;
import java.util.Objects;

/** Puts a variable's value together on the host. */
record VariableWriter(String name, Device device, MemorySegment bytes) implements BindingV1.Writer {
  @Override
  public void putByte(int offset, byte value) {
    bytes.set(JAVA_BYTE, offset, value);
  }

  @Override
  public void putShort(int offset, short value) {
    bytes.set(JAVA_SHORT_UNALIGNED, offset, value);
  }

  @Override
  public void putInt(int offset, int value) {
    bytes.set(JAVA_INT_UNALIGNED, offset, value);
  }

  @Override
  public void putLong(int offset, long value) {
    bytes.set(JAVA_LONG_UNALIGNED, offset, value);
  }

  @Override
  public void putArray(int offset, DeviceArray array, int alignment) {
    Objects.requireNonNull(
        array, "A pointer of variable " + name + " is null. Pass an array, or mark it @nullable.");
    long address = array.view.openRegion().export();
    if (!array.device().equals(device) || (address & (alignment - 1)) != 0) {
      throw new IllegalArgumentException(
          "Variable %s needs an array of its own Device that is aligned to %d bytes."
              .formatted(name, alignment));
    }
    putLong(offset, address);
  }
}

package dev.warpjar;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.lang.foreign.ValueLayout.JAVA_INT_UNALIGNED;
import static java.lang.foreign.ValueLayout.JAVA_LONG_UNALIGNED;
import static java.lang.foreign.ValueLayout.JAVA_SHORT_UNALIGNED;

import java.lang.foreign.MemorySegment;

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
    if (array == null) {
      throw new NullPointerException(
          "A pointer of variable " + name + " is null. Pass an array, or mark it @nullable.");
    }
    if (!array.device().equals(device)) {
      throw new IllegalArgumentException(
          "An array for variable " + name + " belongs to another Device. Take it from the area's.");
    }
    long address = array.address();
    if ((address & (alignment - 1)) != 0) {
      throw new IllegalArgumentException(
          "An array for variable %s is not aligned to %d bytes, as its type needs. Slice at a multiple."
              .formatted(name, alignment));
    }
    putLong(offset, address);
  }
}

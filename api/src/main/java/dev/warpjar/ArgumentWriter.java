package dev.warpjar;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.lang.foreign.ValueLayout.JAVA_INT_UNALIGNED;
import static java.lang.foreign.ValueLayout.JAVA_LONG_UNALIGNED;
import static java.lang.foreign.ValueLayout.JAVA_SHORT_UNALIGNED;

import dev.warpjar.ptx.KernelParameter;
import dev.warpjar.ptx.syntax.CppNames;
import dev.warpjar.runtime.launch.ArgumentBlock;
import dev.warpjar.runtime.memory.Region;

/** Writes a launch's arguments straight into its stream's native block. */
final class ArgumentWriter implements BindingV1.Writer {
  private final ArgumentBlock block;

  /** The argument that is being written, from 0. */
  int index;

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
      throw new NullPointerException(
          argumentName(offset)
              + " is null. Pass an array, or mark the pointer @nullable in its C++ comment.");
    }
    Region region = array.view.region();
    if (!block.isOnDeviceOf(region)) {
      throw new IllegalArgumentException(
          argumentName(offset) + " belongs to another Device. Take it from the kernel's.");
    }
    if (array.view.isClosedItself() || !block.tryUse(region)) {
      throw new IllegalStateException(
          argumentName(offset) + " is a closed array. Close it after its last launch.");
    }
    if ((region.address() & (alignment - 1)) != 0) {
      throw new IllegalArgumentException(
          "%s is a slice that is not aligned to %d bytes, as its type needs. Slice at a multiple."
              .formatted(argumentName(offset), alignment));
    }
    putLong(offset, region.address());
    block.noteArray(index, offset, region);
  }

  private String argumentName(int offset) {
    var signature = block.signature();
    String kernel = CppNames.of(signature.name());
    KernelParameter parameter = signature.parameters().get(index);
    String start =
        parameter.sizeBytes() > Long.BYTES
            ? "The pointer at byte " + offset + " of argument"
            : "Argument";
    return "%s %d (%s) of %s"
        .formatted(start, index + 1, CppNames.ofParameter(parameter.name()), kernel);
  }
}

package dev.warpjar;

import static java.lang.invoke.MethodHandles.byteArrayViewVarHandle;
import static java.nio.ByteOrder.LITTLE_ENDIAN;

import dev.warpjar.runtime.memory.Region;
import dev.warpjar.runtime.memory.StoredPointer;
import java.lang.invoke.VarHandle;
import java.util.ArrayList;
import java.util.List;

/** Puts values together on the host, and holds the arrays that they point to until it is closed. */
final class HostWriter implements BindingV1.Writer, AutoCloseable {
  private static final VarHandle SHORTS = byteArrayViewVarHandle(short[].class, LITTLE_ENDIAN);
  private static final VarHandle INTS = byteArrayViewVarHandle(int[].class, LITTLE_ENDIAN);
  private static final VarHandle LONGS = byteArrayViewVarHandle(long[].class, LITTLE_ENDIAN);

  private final Object subject;
  private final Device device;
  private final Region destination;
  private List<StoredPointer> pointers = new ArrayList<>();
  private byte[] bytes = {};
  private long start;

  /** Messages name the subject. */
  HostWriter(Object subject, Device device, Region destination) {
    this.subject = subject;
    this.device = device;
    this.destination = destination;
  }

  /** Writes to these bytes from now on, which will go to an offset in the destination. */
  void moveTo(byte[] part, long offset) {
    bytes = part;
    start = offset;
  }

  @Override
  public void putByte(int offset, byte value) {
    bytes[offset] = value;
  }

  @Override
  public void putShort(int offset, short value) {
    SHORTS.set(bytes, offset, value);
  }

  @Override
  public void putInt(int offset, int value) {
    INTS.set(bytes, offset, value);
  }

  @Override
  public void putLong(int offset, long value) {
    LONGS.set(bytes, offset, value);
  }

  @Override
  public void putArray(int offset, DeviceArray array, int alignment) {
    putArray(offset, array, alignment, array);
  }

  /** Takes what reading it will give back. */
  void putArray(int offset, DeviceArray array, int alignment, Object given) {
    if (array == null) {
      throw new NullPointerException(
          "A pointer of %s is null. Pass an array, or mark it @nullable.".formatted(subject));
    }
    if (!array.device().equals(device)) {
      throw new IllegalArgumentException(
          "An array for %s belongs to another Device. Take both from one.".formatted(subject));
    }
    Region target = array.view.region();
    if ((target.address() & (alignment - 1)) != 0) {
      throw new IllegalArgumentException(
          "An array for %s is not aligned to %d bytes, as its type needs. Slice at a multiple."
              .formatted(subject, alignment));
    }
    StoredPointer held =
        StoredPointer.tryHold(destination.address() + start + offset, target, given);
    if (held == null) {
      throw new IllegalStateException(
          "An array for %s is closed. Close it after it has been stored.".formatted(subject));
    }
    if (target.bytes() == 0) {
      held.drop();
    } else {
      pointers.add(held);
    }
    putLong(offset, target.address());
  }

  /** Waits until any work may follow the pointers. Call it before they reach the device. */
  void awaitTargets() {
    if (!pointers.isEmpty()) {
      device.copies.sendStaged();
      pointers.forEach(StoredPointer::awaitTarget);
    }
  }

  /** Notes that the destination now holds what was written. */
  void commit() {
    List<StoredPointer> stored = pointers;
    pointers = List.of();
    device.pointers.replace(destination, stored, false);
  }

  @Override
  public void close() {
    pointers.forEach(StoredPointer::drop);
  }
}

package dev.warpjar.backend.ffm;

import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import dev.warpjar.backend.common.IdleObjects;
import dev.warpjar.model.Dim3;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;

/** Native memory on loan for one call's answer or struct: what C would put on its stack. */
final class Scratch implements AutoCloseable {
  private static final int BYTES = 256;

  private static final IdleObjects<Scratch> IDLE =
      new IdleObjects<>() {
        @Override
        protected Scratch create() {
          return new Scratch();
        }
      };

  private final MemorySegment memory = Arena.ofAuto().allocate(BYTES, Long.BYTES);

  private Scratch() {}

  /** Returns memory that holds anything. */
  static Scratch borrow() {
    return IDLE.borrow();
  }

  static Scratch zeroed() {
    Scratch scratch = borrow();
    scratch.memory.fill((byte) 0);
    return scratch;
  }

  long address(int offset) {
    return memory.address() + offset;
  }

  void putInt(int offset, int value) {
    memory.set(JAVA_INT, offset, value);
  }

  void putLong(int offset, long value) {
    memory.set(JAVA_LONG, offset, value);
  }

  void putDim3(int offset, Dim3 value) {
    putInt(offset, value.x());
    putInt(offset + 4, value.y());
    putInt(offset + 8, value.z());
  }

  int getInt(int offset) {
    return memory.get(JAVA_INT, offset);
  }

  long getLong(int offset) {
    return memory.get(JAVA_LONG, offset);
  }

  /** Reads through a pointer that the driver has left here. */
  @SuppressWarnings("restricted")
  long getLongBehind(int offset) {
    return MemorySegment.ofAddress(getLong(offset)).reinterpret(Long.BYTES).get(JAVA_LONG, 0);
  }

  @Override
  public void close() {
    IDLE.giveBack(this);
  }
}

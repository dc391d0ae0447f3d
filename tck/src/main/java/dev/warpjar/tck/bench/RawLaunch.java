package dev.warpjar.tck.bench;

import static java.lang.foreign.ValueLayout.JAVA_LONG;
import static org.junit.jupiter.api.Assertions.assertEquals;

import dev.warpjar.Launch;
import dev.warpjar.model.Dim3;
import dev.warpjar.ptx.KernelSignature;
import dev.warpjar.spi.KernelLaunch;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.List;

/** A launch that was laid out without the api, with each argument in memory of its own. */
public final class RawLaunch implements KernelLaunch {
  private static final byte RUBBISH = (byte) 0xA5;

  private Launch shape;
  private final KernelSignature signature;
  private final List<MemorySegment> values = new ArrayList<>();
  private final MemorySegment pointers;
  private Runnable reuse = () -> {};

  RawLaunch(Launch shape, KernelSignature signature, Object... arguments) {
    this.shape = shape;
    this.signature = signature;
    Arena arena = Arena.ofAuto();
    pointers = arena.allocate(JAVA_LONG, arguments.length + 1L);
    for (int i = 0; i < arguments.length; i++) {
      MemorySegment bytes = bytesOf(arguments[i]);
      assertEquals(
          signature.parameters().get(i).sizeBytes(), bytes.byteSize(), "the kit's argument");
      // What follows a value is rubbish, so that a backend which reads too much is found out.
      MemorySegment room = arena.allocate(bytes.byteSize() + Long.BYTES, Long.BYTES).fill(RUBBISH);
      values.add(room.copyFrom(bytes).asSlice(0, bytes.byteSize()));
      pointers.setAtIndex(JAVA_LONG, i, room.address());
    }
  }

  private static MemorySegment bytesOf(Object argument) {
    return switch (argument) {
      case Byte value -> MemorySegment.ofArray(new byte[] {value});
      case Short value -> MemorySegment.ofArray(new short[] {value});
      case Integer value -> MemorySegment.ofArray(new int[] {value});
      case Long value -> MemorySegment.ofArray(new long[] {value});
      default -> (MemorySegment) argument;
    };
  }

  /** Reuses the arguments' memory, as the api does for a stream's next launch. */
  public void overwrite(int index, Object argument) {
    values.get(index).copyFrom(bytesOf(argument));
  }

  /** Has a {@link Launcher} run a step as soon as the driver has returned from this launch. */
  public void onReturn(Runnable step) {
    reuse = step;
  }

  void returned() {
    reuse.run();
  }

  /** Reuses the object for another shape, as the api does. */
  public void reshape(Launch other) {
    shape = other;
  }

  @Override
  public String toString() {
    return "%s with grid %s, block %s and %d shared bytes"
        .formatted(signature.name(), grid(), block(), sharedBytes());
  }

  @Override
  public Dim3 grid() {
    return shape.grid();
  }

  @Override
  public Dim3 block() {
    return shape.block();
  }

  @Override
  public int sharedBytes() {
    return shape.sharedBytes();
  }

  @Override
  public KernelSignature signature() {
    return signature;
  }

  @Override
  public long kernelParams() {
    return pointers.address();
  }

  @Override
  public MemorySegment argument(int index) {
    return values.get(index).asReadOnly();
  }
}

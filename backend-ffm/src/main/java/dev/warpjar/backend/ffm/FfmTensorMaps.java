package dev.warpjar.backend.ffm;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import dev.warpjar.spi.TensorMaps;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.Arrays;

/** Encodes tensor maps. */
record FfmTensorMaps(Libcuda cuda) implements TensorMaps {
  private static final int ALIGNMENT = 128;
  private static final int INTERLEAVE_NONE = 0;

  @Override
  public byte[] encodeTiled(long context, Tiled tensor) {
    try (Arena arena = Arena.ofConfined()) {
      MemorySegment map = arena.allocate(BYTES, ALIGNMENT);
      cuda.callWide(
          context,
          DriverSymbol.TENSOR_MAP_ENCODE_TILED,
          map.address(),
          tensor.dataType(),
          tensor.sizes().length,
          tensor.address(),
          arena.allocateFrom(JAVA_LONG, tensor.sizes()).address(),
          arena.allocateFrom(JAVA_LONG, tensor.strides()).address() + Long.BYTES,
          ints(arena, tensor.box()),
          ints(arena, tensor.steps()),
          INTERLEAVE_NONE,
          tensor.swizzle(),
          tensor.l2Promotion(),
          tensor.fillsWithNan() ? 1 : 0);
      return map.toArray(JAVA_BYTE);
    }
  }

  private static long ints(Arena arena, long[] values) {
    return arena
        .allocateFrom(JAVA_INT, Arrays.stream(values).mapToInt(Math::toIntExact).toArray())
        .address();
  }
}

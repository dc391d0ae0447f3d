package dev.warpjar.backend.fake.effect;

import dev.warpjar.backend.fake.code.Access;
import dev.warpjar.backend.fake.link.InstructionDecoding;
import dev.warpjar.backend.fake.machine.AsyncObserver;
import dev.warpjar.backend.fake.machine.Warp;
import dev.warpjar.backend.fake.memory.Space;
import dev.warpjar.backend.fake.memory.Swizzle;
import dev.warpjar.backend.fake.memory.TensorDescriptor;
import dev.warpjar.backend.fake.memory.TensorDescriptor.Field;
import dev.warpjar.fake.Finding.Kind;
import java.util.Arrays;

/** The box of a tensor at one lane's coordinates, as rows along the innermost dimension. */
final class Tile {
  static final long OUTSIDE = -1;

  private static final int MOST_BYTES = 1 << 19;

  final TensorDescriptor map;
  final int rows;
  final int rowBytes;

  /** The part of each row that lies within the innermost dimension. */
  final int firstByte;

  final int endByte;
  private final int[] coordinates;
  private final int[] counts;

  private Tile(TensorDescriptor map, int[] coordinates) {
    this.map = map;
    this.coordinates = coordinates;
    counts = new int[coordinates.length];
    long product = 1;
    for (int i = 1; i < counts.length; i++) {
      counts[i] = (int) Math.ceilDiv(map.get(Field.BOX_DIM, i), map.get(Field.ELEMENT_STRIDE, i));
      product *= counts[i];
    }
    rows = (int) Math.min(product, MOST_BYTES);
    rowBytes = map.rowBytes();
    firstByte = Math.clamp(-(long) coordinates[0] * map.elementBytes(), 0, rowBytes);
    endByte =
        Math.clamp(
            (map.get(Field.GLOBAL_DIM, 0) - coordinates[0]) * map.elementBytes(),
            firstByte,
            rowBytes);
  }

  /** Reads a lane's map and coordinates, and faults where a GPU does. */
  static Tile of(Warp warp, int lane, InstructionDecoding.Tensor tensor, boolean isStore) {
    TensorDescriptor map = read(warp, lane, tensor.map());
    int[] coordinates =
        Arrays.stream(tensor.coordinates()).map(slot -> (int) warp.register(slot)[lane]).toArray();
    if (!map.isValid()) {
      throw warp.fault(
          Kind.ILLEGAL_INSTRUCTION,
          lane,
          "has no valid tensor map. Pass a TensorMap, or keep tensormap.replace to its rules");
    }
    if (map.get(Field.INTERLEAVE_LAYOUT, 0) != 0 || map.get(Field.SWIZZLE_ATOMICITY, 0) != 0) {
      throw warp.fault(
          Kind.UNSUPPORTED,
          lane,
          "cannot be simulated, since its map is interleaved or swizzles wider pieces. Test this kernel on a GPU");
    }
    for (int i = 0; i < map.rank(); i++) {
      if (map.get(Field.GLOBAL_DIM, i) > 1L << 31) {
        throw warp.fault(
            Kind.ILLEGAL_INSTRUCTION,
            lane,
            "has a map with more than 2^31 elements in dimension %d. Use another dimension for the rest"
                .formatted(i));
      }
    }
    if (map.rank() != coordinates.length) {
      throw warp.fault(
          Kind.ILLEGAL_INSTRUCTION,
          lane,
          "has %d coordinates for a map of %d dimensions. Make the two agree"
              .formatted(coordinates.length, map.rank()));
    }
    if ((long) coordinates[0] * map.elementBytes() % Swizzle.PIECE_BYTES != 0
        || (isStore && Arrays.stream(coordinates).anyMatch(at -> at < 0))) {
      throw warp.fault(
          Kind.ILLEGAL_INSTRUCTION,
          lane,
          "starts a tile at %s. Start at a multiple of 16 bytes in the innermost dimension, and a store nowhere below 0"
              .formatted(Arrays.toString(coordinates)));
    }
    Tile tile = new Tile(map, coordinates);
    if ((long) tile.rows * tile.rowBytes >= MOST_BYTES) {
      throw warp.fault(
          Kind.OUT_OF_BOUNDS, lane, "has a box that no shared memory holds. Make it smaller");
    }
    return tile;
  }

  private static TensorDescriptor read(Warp warp, int lane, Access access) {
    warp.memory.requireAligned(access, lane, 64);
    long address = access.addressOf(warp, lane);
    Space space = access.space() == Space.GENERIC ? Space.of(address) : access.space();
    if (space == Space.LOCAL || space == Space.SHARED) {
      throw warp.fault(
          Kind.ILLEGAL_INSTRUCTION,
          lane,
          "has its tensor map in %s memory. Declare the parameter const __grid_constant__, or keep the map in global memory"
              .formatted(space));
    }
    TensorDescriptor map = TensorDescriptor.ofZeros();
    warp.observer().async().onUntrackedRead(lane, AsyncObserver.Proxy.TENSOR_MAP);
    warp.async.read(
        lane,
        space,
        address - (access.space() == Space.GENERIC ? space.window : 0),
        TensorDescriptor.BYTES,
        1,
        map.page().bytes,
        0);
    return map;
  }

  /**
   * Returns the global address at which a row starts, even if that is before the edge, or {@link
   * #OUTSIDE}.
   */
  long addressOf(int row) {
    long address = map.get(Field.GLOBAL_ADDRESS, 0) + (long) coordinates[0] * map.elementBytes();
    for (int i = 1, rest = row; i < counts.length; rest /= counts[i++]) {
      long at = coordinates[i] + rest % counts[i] * map.get(Field.ELEMENT_STRIDE, i);
      if (at < 0 || at >= map.get(Field.GLOBAL_DIM, i)) {
        return OUTSIDE;
      }
      address += at * map.get(Field.GLOBAL_STRIDE, i - 1);
    }
    return firstByte == endByte ? OUTSIDE : address;
  }

  /** Returns where a byte of a row lies in shared memory. A swizzled row takes its whole span. */
  long placeOf(long start, int row, int at) {
    int span = map.spanBytes();
    return Swizzle.apply(start + (long) row * Math.max(span, rowBytes) + at, span, 0);
  }
}

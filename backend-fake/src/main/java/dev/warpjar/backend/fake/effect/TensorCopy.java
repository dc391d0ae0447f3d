package dev.warpjar.backend.fake.effect;

import dev.warpjar.backend.fake.code.Access;
import dev.warpjar.backend.fake.code.Ordering;
import dev.warpjar.backend.fake.compute.number.FloatFormat;
import dev.warpjar.backend.fake.compute.number.Rounding;
import dev.warpjar.backend.fake.decode.Operation;
import dev.warpjar.backend.fake.decode.UnsupportedInstruction;
import dev.warpjar.backend.fake.link.InstructionDecoding;
import dev.warpjar.backend.fake.machine.Warp;
import dev.warpjar.backend.fake.memory.Page;
import dev.warpjar.backend.fake.memory.Space;
import dev.warpjar.backend.fake.memory.Swizzle;
import dev.warpjar.backend.fake.memory.TensorDescriptor.Field;
import dev.warpjar.fake.Finding.Kind;

/** The tiled modes of {@code cp.async.bulk.tensor} and {@code cp.reduce.async.bulk.tensor}. */
final class TensorCopy {
  private static final int ALIGNMENT = 128;
  private static final int PIECE = Swizzle.PIECE_BYTES;
  private static final long NAN_FILL = 0x7FF7_7FF7_7FF7_7FF7L;
  private static final int TF32_SHIFT = 13;

  private TensorCopy() {}

  private static InstructionDecoding.Tensor takeTensor(InstructionDecoding instruction, int index) {
    instruction.take("tile");
    InstructionDecoding.Tensor tensor = instruction.tensor(index);
    instruction.takeOne(tensor.coordinates().length + "d");
    return tensor;
  }

  static Operation load(InstructionDecoding instruction) {
    InstructionDecoding.Tensor tensor = takeTensor(instruction, 1);
    return BulkCopy.toShared(
        instruction,
        2,
        ALIGNMENT,
        Combination.OVERWRITING,
        (warp, lane) -> {
          Tile tile = Tile.of(warp, lane, tensor, false);
          return () -> read(warp, lane, tile);
        });
  }

  private static BulkCopy.Cargo read(Warp warp, int lane, Tile tile) {
    Page data = new Page(Space.LOCAL, 0, tile.rows * tile.rowBytes);
    data.fill(0, data.bytes.length, tile.map.get(Field.FILL_MODE, 0) == 0 ? 0 : NAN_FILL);
    for (int row = 0; row < tile.rows; row++) {
      long address = tile.addressOf(row);
      if (address != Tile.OUTSIDE) {
        int index = row * tile.rowBytes + tile.firstByte;
        int length = tile.endByte - tile.firstByte;
        warp.async.read(
            lane,
            Space.GLOBAL,
            address + tile.firstByte,
            length,
            tile.map.elementBytes(),
            data.bytes,
            index);
        if (tile.map.type().startsWith("tf32")) {
          roundToTf32(data, index, length);
        }
      }
    }
    return (delivery, destination) -> {
      for (int index = 0; index < data.bytes.length; index += PIECE) {
        delivery.add(
            tile.placeOf(destination, index / tile.rowBytes, index % tile.rowBytes),
            data.bytes,
            index,
            PIECE);
      }
    };
  }

  private static void roundToTf32(Page data, int index, int length) {
    for (int at = index; at < index + length; at += Float.BYTES) {
      data.put(
          at,
          Float.BYTES,
          FloatFormat.TF32.encode(Page.getFloat(data.bytes, at), Rounding.RN) << TF32_SHIFT);
    }
  }

  static Operation store(InstructionDecoding instruction, String operation) {
    InstructionDecoding.Tensor tensor = takeTensor(instruction, 0);
    Access from = instruction.access(1, Space.SHARED, Ordering.WEAK);
    return WarpOperation.eachLane(
        (warp, lane) -> {
          warp.memory.requireAligned(from, lane, ALIGNMENT);
          Tile tile = Tile.of(warp, lane, tensor, true);
          warp.observer().async().onGroupedCopy(lane);
          write(
              warp,
              lane,
              tile,
              from.addressOf(warp, lane),
              combination(warp, lane, tile, operation));
        });
  }

  private static Combination combination(Warp warp, int lane, Tile tile, String operation) {
    String type = tile.map.type();
    try {
      return operation.isEmpty()
          ? Combination.OVERWRITING
          : Combination.of(operation, type.replaceFirst("^t?f32.*", "f32"), true);
    } catch (UnsupportedInstruction e) {
      throw warp.fault(
          Kind.ILLEGAL_INSTRUCTION,
          lane,
          "cannot .%s a tensor of %s. Give the map another type".formatted(operation, type));
    }
  }

  /** At the innermost edge a GPU writes the whole piece that holds the last element. */
  private static void write(Warp warp, int lane, Tile tile, long source, Combination combination) {
    byte[] data = new byte[tile.rowBytes];
    int length = Math.ceilDiv(tile.endByte, PIECE) * PIECE;
    for (int row = 0; row < tile.rows; row++) {
      long address = tile.addressOf(row);
      if (address != Tile.OUTSIDE) {
        for (int at = 0; at < length; at += PIECE) {
          int unit = at + PIECE <= tile.endByte ? tile.map.elementBytes() : 0;
          warp.async.read(lane, Space.SHARED, tile.placeOf(source, row, at), PIECE, unit, data, at);
        }
        combination.send(warp, lane, address, data, 0, length);
      }
    }
  }
}

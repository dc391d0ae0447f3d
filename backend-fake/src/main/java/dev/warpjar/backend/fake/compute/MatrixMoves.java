package dev.warpjar.backend.fake.compute;

import dev.warpjar.backend.fake.decode.Decoding;
import dev.warpjar.backend.fake.decode.Lanes;
import dev.warpjar.backend.fake.decode.MemoryOperand;
import dev.warpjar.backend.fake.decode.Operation;

/**
 * {@code ldmatrix}, {@code stmatrix} and {@code movmatrix}: 8 by 8 matrices of 16-bit elements, one
 * to a register. In memory, lane {@code r} gives the address of row {@code r} of their stack.
 */
final class MatrixMoves {
  private static final int SIDE = 8;
  private static final int ROW_BYTES = 16;
  private static final Fragment SQUARE = Fragment.factor(Type.B16, SIDE, SIDE, SIDE);
  private static final Fragment TRANSPOSED = SQUARE.transposed();

  private MatrixMoves() {}

  static Operation decode(Decoding in) {
    Operands.requireCount(in, 2);
    in.takeOne("sync");
    in.takeOne("aligned");
    in.takeOne("m8n8");
    Type.take(in, Type.B16);
    in.converge();
    if (in.opcode().equals("movmatrix")) {
      in.takeOne("trans");
      int[] source = SQUARE.sources(in, 1);
      int[] destination = SQUARE.destinations(in);
      return (lanes, mask) ->
          TRANSPOSED.scatter(SQUARE.gather(lanes, source), lanes, destination, mask);
    }
    int count = in.takeOne("x1", "x2", "x4").charAt(1) - '0';
    boolean transposes = in.take("trans");
    boolean loads = in.opcode().equals("ldmatrix");
    int[] slots = Fragment.counted(loads ? in.destinations(0) : in.sources(1, "b32"), count);
    MemoryOperand memory = in.memory(loads ? 1 : 0);
    Fragment one = transposes ? TRANSPOSED : SQUARE;
    // Unless it is transposed, a lane's two elements lie side by side.
    int bytes = transposes ? Short.BYTES : Integer.BYTES;
    return (lanes, mask) -> {
      long[] rows = memory.addresses(lanes);
      for (int row = 0; row < count * SIDE; row++) {
        memory.requireAligned(lanes, row, 0, ROW_BYTES);
      }
      long[] addresses = new long[Lanes.COUNT];
      for (int matrix = 0; matrix < count; matrix++) {
        for (int element = 0; element < Integer.BYTES / bytes; element++) {
          for (int lane = 0; lane < Lanes.COUNT; lane++) {
            int cell = one.cell(lane, element);
            addresses[lane] =
                rows[matrix * SIDE + cell / SIDE] + (long) Short.BYTES * (cell % SIDE);
          }
          if (loads) {
            memory.load(lanes, mask, addresses, bytes, slots[matrix], element * Short.SIZE);
          } else {
            memory.store(lanes, mask, addresses, bytes, slots[matrix], element * Short.SIZE);
          }
        }
      }
    };
  }
}

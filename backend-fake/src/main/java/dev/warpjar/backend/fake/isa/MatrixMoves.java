package dev.warpjar.backend.fake.isa;

import dev.warpjar.backend.fake.decode.Decoding;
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
    Fragment one = in.take("trans") ? TRANSPOSED : SQUARE;
    Fragment stack =
        new Fragment(
            Type.B16, count * SIDE, SIDE, (lane, i) -> i / 2 * SIDE * SIDE + one.cell(lane, i % 2));
    return in.opcode().equals("ldmatrix") ? load(in, stack) : store(in, stack);
  }

  private static Operation load(Decoding in, Fragment stack) {
    int[] slots = stack.destinations(in);
    MemoryOperand memory = in.memory(1);
    return (lanes, mask) -> {
      long[] matrix = new long[stack.rows() * SIDE];
      for (int row = 0; row < stack.rows(); row++) {
        memory.requireAligned(lanes, row, 0, ROW_BYTES);
        for (int column = 0; column < SIDE; column++) {
          matrix[row * SIDE + column] = memory.load(lanes, row, 2L * column, 2);
        }
      }
      stack.scatter(matrix, lanes, slots, mask);
    };
  }

  private static Operation store(Decoding in, Fragment stack) {
    MemoryOperand memory = in.memory(0);
    int[] slots = stack.sources(in, 1);
    return (lanes, _) -> {
      long[] matrix = stack.gather(lanes, slots);
      for (int row = 0; row < stack.rows(); row++) {
        memory.requireAligned(lanes, row, 0, ROW_BYTES);
        for (int column = 0; column < SIDE; column++) {
          memory.store(lanes, row, 2L * column, 2, matrix[row * SIDE + column]);
        }
      }
    };
  }
}

package dev.warpjar.backend.fake.compute;

import dev.warpjar.backend.fake.decode.Decoding;
import dev.warpjar.backend.fake.decode.Lanes;
import dev.warpjar.backend.fake.decode.UnsupportedInstruction;
import java.util.function.IntBinaryOperator;

/**
 * How a matrix is spread over a warp's registers. A cell is an index into the matrix, row by row.
 * The operand B is held transposed, so that the rows of both A and B run along k.
 */
final class Fragment {
  private final Type type;
  private final int rows;
  private final int columns;
  private final int elements;
  private final short[] cells;

  /** Takes the function from a lane and the index of one of its elements to a cell. */
  Fragment(Type type, int rows, int columns, IntBinaryOperator cells) {
    this.type = type;
    this.rows = rows;
    this.columns = columns;
    this.elements = rows * columns / Lanes.COUNT;
    this.cells = new short[rows * columns];
    for (int i = 0; i < this.cells.length; i++) {
      this.cells[i] = (short) cells.applyAsInt(i % Lanes.COUNT, i / Lanes.COUNT);
    }
  }

  /** Returns an operand A or B, in which a lane's run fills one register. */
  static Fragment factor(Type type, int rows, int columns, int bandRows) {
    return tiled(type, rows, columns, perRegister(type), bandRows);
  }

  /** Returns an operand C or D. */
  static Fragment accumulator(Type type, int rows, int columns) {
    return tiled(type, rows, columns, 2, Math.min(rows, 16));
  }

  /**
   * Returns the layout of nearly every fragment. A tile has eight rows, each shared by four lanes
   * that hold a run of elements apiece. Tiles go down a band of rows, then along it, and then on to
   * the next band.
   */
  private static Fragment tiled(Type type, int rows, int columns, int run, int bandRows) {
    if (columns % (4 * run) != 0) {
      throw new UnsupportedInstruction("its shape does not take the type ." + type);
    }
    int down = bandRows / 8;
    int along = columns / (4 * run);
    return new Fragment(
        type,
        rows,
        columns,
        (lane, element) -> {
          int tile = element / run;
          int row = tile / (down * along) * bandRows + tile % down * 8 + lane / 4;
          int column = (tile / down % along * 4 + lane % 4) * run + element % run;
          return row * columns + column;
        });
  }

  /** Returns the fragment that holds a matrix as this one holds its transpose. */
  Fragment transposed() {
    return new Fragment(
        type,
        columns,
        rows,
        (lane, element) -> {
          int cell = cell(lane, element);
          return cell % columns * rows + cell / columns;
        });
  }

  Type type() {
    return type;
  }

  int rows() {
    return rows;
  }

  int columns() {
    return columns;
  }

  /** Counts the elements that one lane holds. */
  int elements() {
    return elements;
  }

  int registers() {
    return elements / perRegister(type);
  }

  int cell(int lane, int element) {
    return cells[element * Lanes.COUNT + lane];
  }

  /** Returns the slots of a vector operand that holds this fragment. */
  int[] sources(Decoding in, int operand) {
    return counted(in.sources(operand, type.bits() < 32 ? "b32" : registerType()), registers());
  }

  int[] destinations(Decoding in) {
    return counted(in.destinations(0), registers());
  }

  static int[] counted(int[] slots, int count) {
    if (slots.length != count) {
      throw new UnsupportedInstruction(
          "one of its vectors must have " + count + " registers, not " + slots.length);
    }
    return slots;
  }

  /** Returns the bits of every cell. */
  long[] gather(Lanes lanes, int[] slots) {
    long[] matrix = new long[rows * columns];
    int perRegister = perRegister(type);
    for (int element = 0; element < elements; element++) {
      long[] register = lanes.register(slots[element / perRegister]);
      int shift = element % perRegister * type.bits();
      for (int lane = 0; lane < Lanes.COUNT; lane++) {
        matrix[cell(lane, element)] = type.extend(register[lane] >> shift);
      }
    }
    return matrix;
  }

  /** Writes a matrix to the lanes in a mask. Registers beyond the fragment's own repeat it. */
  void scatter(long[] matrix, Lanes lanes, int[] slots, int mask) {
    int perRegister = perRegister(type);
    for (int index = 0; index < slots.length; index++) {
      long[] register = lanes.register(slots[index]);
      int first = index * perRegister % elements;
      for (int rest = mask; rest != 0; rest &= rest - 1) {
        int lane = Integer.numberOfTrailingZeros(rest);
        long bits = 0;
        for (int i = 0; i < perRegister; i++) {
          bits |= (matrix[cell(lane, first + i)] & type.mask()) << (i * type.bits());
        }
        register[lane] = bits;
      }
    }
  }

  private String registerType() {
    return (type == Type.TF32 ? Type.F32 : type).toString();
  }

  private static int perRegister(Type type) {
    return Math.max(1, 32 / type.bits());
  }
}

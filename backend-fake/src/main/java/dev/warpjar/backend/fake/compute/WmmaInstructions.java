package dev.warpjar.backend.fake.compute;

import static dev.warpjar.backend.fake.compute.MmaInstructions.takeAccumulator;
import static dev.warpjar.backend.fake.compute.MmaInstructions.takeFactor;
import static dev.warpjar.backend.fake.compute.Type.F16;

import dev.warpjar.backend.fake.decode.Decoding;
import dev.warpjar.backend.fake.decode.Operation;

/** {@code wmma}. The ISA keeps its fragments opaque; here they are laid out as on an H100. */
final class WmmaInstructions {
  private static final String[] SHAPES = {
    "m16n16k16", "m8n32k16", "m32n8k16", "m16n16k8", "m8n8k4", "m8n8k32", "m8n8k128"
  };

  /** An f16 factor has eight registers whatever its size, and repeats itself to fill them. */
  private static final int F16_REGISTERS = 8;

  private WmmaInstructions() {}

  static Operation decode(Decoding in) {
    String action = in.takeOne("load", "store", "mma");
    in.takeOne("sync");
    in.take("aligned");
    MatrixShape shape = MatrixShape.take(in, SHAPES);
    boolean rowMajor = in.takeOne("row", "col").equals("row");
    return switch (action) {
      case "load" -> load(in, shape, rowMajor);
      case "store" -> store(in, shape, rowMajor);
      default -> multiply(in, shape);
    };
  }

  private static Operation load(Decoding in, MatrixShape shape, boolean rowMajor) {
    String matrix = in.takeOne("a", "b", "c");
    Fragment fragment =
        switch (matrix) {
          case "a" -> left(takeFactor(in), shape);
          case "b" -> right(takeFactor(in), shape).transposed();
          default -> accumulator(takeAccumulator(in), shape);
        };
    int[] slots =
        matrix.equals("c")
            ? fragment.destinations(in)
            : Fragment.counted(in.destinations(0), factorRegisters(fragment));
    StoredMatrix stored = new StoredMatrix(in, 1, rowMajor ? fragment : fragment.transposed());
    return (lanes, mask) -> stored.load(lanes, slots, mask);
  }

  private static Operation store(Decoding in, MatrixShape shape, boolean rowMajor) {
    in.takeOne("d");
    Fragment fragment = accumulator(takeAccumulator(in), shape);
    StoredMatrix stored = new StoredMatrix(in, 0, rowMajor ? fragment : fragment.transposed());
    int[] slots = fragment.sources(in, 1);
    return (lanes, mask) -> stored.store(lanes, slots, mask);
  }

  private static Operation multiply(Decoding in, MatrixShape shape) {
    Operands.requireCount(in, 4);
    in.takeOne("row", "col"); // A loaded fragment is the same for both layouts.
    Type d = takeAccumulator(in);
    Type next = Type.peek(in);
    boolean implicitF16 = next == F16 || next == Type.F32;
    Fragment a = left(implicitF16 ? F16 : takeFactor(in), shape);
    Fragment b = right(implicitF16 ? F16 : takeFactor(in), shape);
    Type c = takeAccumulator(in);
    DotProduct whole = DotProduct.take(in, d, a.type(), b.type(), c);
    DotProduct dot = a.type() == Type.TF32 ? whole.inTwoSteps(4) : whole;
    return new MatrixProduct(accumulator(d, shape), a, b, accumulator(c, shape), dot)
        .bind(in, factor(in, 1, a), factor(in, 2, b), MatrixProduct.Pairing.DENSE);
  }

  private static int[] factor(Decoding in, int operand, Fragment fragment) {
    return fragment.type() == F16
        ? Fragment.counted(in.sources(operand, "b32"), F16_REGISTERS)
        : fragment.sources(in, operand);
  }

  private static int factorRegisters(Fragment fragment) {
    return fragment.type() == F16 ? F16_REGISTERS : fragment.registers();
  }

  private static Fragment left(Type type, MatrixShape shape) {
    return Fragment.factor(type, shape.m(), shape.k(), Math.min(shape.m(), 16));
  }

  private static Fragment right(Type type, MatrixShape shape) {
    return Fragment.factor(type, shape.n(), shape.k(), isSwapped(shape) ? 16 : 8);
  }

  private static Fragment accumulator(Type type, MatrixShape shape) {
    return isSwapped(shape)
        ? Fragment.accumulator(type, shape.n(), shape.m()).transposed()
        : Fragment.accumulator(type, shape.m(), shape.n());
  }

  /** The hardware computes the wide shape as the transpose of the tall one. */
  private static boolean isSwapped(MatrixShape shape) {
    return shape.n() == 32;
  }
}

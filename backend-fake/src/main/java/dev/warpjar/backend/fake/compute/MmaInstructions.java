package dev.warpjar.backend.fake.compute;

import static dev.warpjar.backend.fake.compute.Type.F16;
import static dev.warpjar.backend.fake.compute.Type.F32;

import dev.warpjar.backend.fake.compute.MatrixProduct.Pairing;
import dev.warpjar.backend.fake.decode.Decoding;
import dev.warpjar.backend.fake.decode.Operation;
import dev.warpjar.backend.fake.decode.UnsupportedInstruction;

/** {@code mma}, dense and sparse, whose fragments the ISA lays out. */
final class MmaInstructions {
  private static final String[] SHAPES = {
    "m8n8k4",
    "m8n8k16",
    "m8n8k32",
    "m8n8k128",
    "m16n8k4",
    "m16n8k8",
    "m16n8k16",
    "m16n8k32",
    "m16n8k64",
    "m16n8k128",
    "m16n8k256"
  };

  private MmaInstructions() {}

  static Operation decode(Decoding in) {
    boolean sparse = !in.takeAny("sp", "sp::ordered_metadata").isEmpty();
    Operands.requireCount(in, sparse ? 6 : 4);
    in.takeOne("sync");
    in.takeOne("aligned");
    MatrixShape shape = MatrixShape.take(in, SHAPES);
    Type d = takeAccumulator(in);
    Type a = takeFactor(in);
    Type b = takeFactor(in);
    Type c = takeAccumulator(in);
    if (a == F16 && b == F16 && !sparse && shape.equals(new MatrixShape(8, 8, 4))) {
      return inQuadPairs(in, d, c);
    }
    if (!in.takeOne("row", "col").equals("row") || !in.take("col")) {
      throw new UnsupportedInstruction("this shape takes only .row.col");
    }
    Fragment left = Fragment.factor(a, shape.m(), sparse ? shape.k() / 2 : shape.k(), shape.m());
    Fragment right = Fragment.factor(b, shape.n(), shape.k(), shape.n());
    return new MatrixProduct(
            Fragment.accumulator(d, shape.m(), shape.n()),
            left,
            right,
            Fragment.accumulator(c, shape.m(), shape.n()),
            DotProduct.take(in, d, a, b, c))
        .bind(
            in,
            left.sources(in, 1),
            right.sources(in, 2),
            sparse ? sparsity(in, left) : Pairing.DENSE);
  }

  static Type takeAccumulator(Decoding in) {
    return Type.take(in, F16, F32, Type.F64, Type.S32);
  }

  static Type takeFactor(Decoding in) {
    return Type.take(
        in,
        type ->
            switch (type) {
              case B1, U4, S4, U8, S8, E4M3, E5M2, F16, BF16, TF32, F64 -> true;
              default -> false;
            });
  }

  /**
   * Reads the metadata of a sparse A. Its rows are chunks of four units, of which two are stored. A
   * unit is a byte, or 16 bits for the wider types, and has two bits that give its place.
   */
  private static Pairing sparsity(Decoding in, Fragment a) {
    int bits = a.type().bits();
    int unitBits = bits >= 16 ? 16 : 8;
    int lanesPerGroup = a.columns() * bits / unitBits / 8;
    if (a.rows() != 16 || lanesPerGroup > 4) {
      throw new UnsupportedInstruction("this shape has no sparse form");
    }
    int metadata = in.source(4, "b32");
    int firstLane = Operands.constant(in, 5, 4 / lanesPerGroup - 1) * lanesPerGroup;
    return (lanes, row, k) -> {
      int unit = k * bits / unitBits;
      // The upper and lower eight rows alternate by half a register, or by a whole one for bytes.
      int stretch = 128 / unitBits;
      int index = (unit / stretch * 2 + row / 8) * stretch + unit % stretch;
      long word = lanes.register(metadata)[row % 8 * 4 + firstLane + index / 16];
      int place = (int) (word >> (index % 16 * 2)) & 3;
      return ((unit / 2 * 4 + place) * unitBits + k * bits % unitBits) / bits;
    };
  }

  /**
   * The oldest shape is four products, each on two quads of lanes. Here they are stacked into
   * matrices of 32 rows.
   */
  private static Operation inQuadPairs(Decoding in, Type d, Type c) {
    Fragment a = quadFactor(in.takeOne("row", "col").equals("row"));
    Fragment b = quadFactor(in.takeOne("row", "col").equals("col"));
    return new MatrixProduct(
            quadAccumulator(d), a, b, quadAccumulator(c), EmulatedProducts.ofQuadPairs(d, c))
        .bind(in, a.sources(in, 1), b.sources(in, 2), (_, row, k) -> row / 8 * 8 * 4 + k);
  }

  private static Fragment quadFactor(boolean alongK) {
    return new Fragment(
        F16,
        32,
        4,
        alongK
            ? (lane, i) -> (firstRow(lane) + lane % 4) * 4 + i
            : (lane, i) -> (firstRow(lane) + i) * 4 + lane % 4);
  }

  private static Fragment quadAccumulator(Type type) {
    return new Fragment(
        type,
        32,
        8,
        type == F16
            ? (lane, i) -> (firstRow(lane) + lane % 4) * 8 + i
            : (lane, i) -> (firstRow(lane) + (lane & 1) + (i & 2)) * 8 + (i & 5) + (lane & 2));
  }

  /** Returns the first of the four stacked rows that a lane's quad holds. */
  private static int firstRow(int lane) {
    return lane % 16 / 4 * 8 + lane / 16 * 4;
  }
}

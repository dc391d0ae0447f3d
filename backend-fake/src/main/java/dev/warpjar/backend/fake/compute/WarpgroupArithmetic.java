package dev.warpjar.backend.fake.compute;

import dev.warpjar.backend.fake.compute.number.TensorCore;
import dev.warpjar.backend.fake.decode.Decoding;
import dev.warpjar.backend.fake.decode.Lanes;
import dev.warpjar.backend.fake.decode.UnsupportedInstruction;
import java.util.Arrays;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/**
 * What {@code wgmma.mma_async} computes. Each warp has 16 rows of A and of the sums. Reading shared
 * memory is the caller's part.
 */
public final class WarpgroupArithmetic {
  public static final int ROWS = 16;

  /** The length of every row of A and column of B. */
  public static final int DEPTH_BYTES = 32;

  private static final Pattern SHAPE = Pattern.compile("m64n([0-9]{1,3})k([0-9]{1,2})");

  private final Type d;
  private final Type a;
  private final Type b;
  private final boolean saturates;
  private final Fragment sums;
  private final Fragment factors;

  /** Takes the shape and the types. */
  public WarpgroupArithmetic(Decoding in) {
    Matcher shape =
        in.modifiers().stream()
            .map(SHAPE::matcher)
            .filter(Matcher::matches)
            .findFirst()
            .orElseThrow(() -> new UnsupportedInstruction("its shape is not supported"));
    in.take(shape.group());
    saturates = in.take("satfinite");
    d = Type.take(in, Type.F16, Type.F32, Type.S32);
    Type[] types = {Type.F16, Type.BF16, Type.TF32, Type.E4M3, Type.E5M2, Type.S8, Type.U8};
    a = Type.take(in, types);
    b = Type.take(in, types);
    int columns = Integer.parseInt(shape.group(1));
    int depth = Integer.parseInt(shape.group(2));
    if (columns < 8
        || columns > 256
        || depth * a.bits() != DEPTH_BYTES * Byte.SIZE
        || a.bits() != b.bits()
        || a.isFloat() != d.isFloat()
        || b.isFloat() != d.isFloat()) {
      throw new UnsupportedInstruction("it does not take this shape with these types");
    }
    sums = Fragment.accumulator(d, ROWS, columns);
    factors = Fragment.factor(a, ROWS, depth, ROWS);
  }

  public int columns() {
    return sums.columns();
  }

  public int factorBytes() {
    return a.bits() / Byte.SIZE;
  }

  public int sumBits() {
    return d.bits();
  }

  public boolean isFloat() {
    return d.isFloat();
  }

  public int[] sumSlots(Decoding in) {
    return sums.destinations(in);
  }

  public int[] factorSlots(Decoding in) {
    return factors.sources(in, 1);
  }

  /** Returns the bits of a warp's rows of A, from registers. */
  public long[][] rows(Lanes warp, int[] slots) {
    long[] all = factors.gather(warp, slots);
    int depth = factors.columns();
    return IntStream.range(0, ROWS)
        .mapToObj(row -> Arrays.copyOfRange(all, row * depth, (row + 1) * depth))
        .toArray(long[][]::new);
  }

  /** Multiplies one warp's rows by columns that are known already. */
  public interface ByColumns {
    void multiply(long[][] rows, Lanes warp, int[] sumSlots, boolean accumulates);
  }

  private interface Cell {
    long add(int row, int column, long sum);
  }

  /** Takes the bits of B's columns, which it may change, and whether to negate the product. */
  public ByColumns by(long[][] columns, boolean negates) {
    Function<long[][], Cell> cells = isFloat() ? ofFloats(columns, negates) : ofIntegers(columns);
    return (rows, warp, slots, accumulates) -> {
      Cell cell = cells.apply(rows);
      long[] all = accumulates ? sums.gather(warp, slots) : new long[ROWS * columns.length];
      Arrays.setAll(all, i -> cell.add(i / columns.length, i % columns.length, all[i]));
      sums.scatter(all, warp, slots, Lanes.ALL);
    };
  }

  private Function<long[][], Cell> ofFloats(long[][] columns, boolean negates) {
    long sign = negates ? 1L << (b.bits() - 1) : 0;
    for (long[] column : columns) {
      Arrays.setAll(column, k -> column[k] ^ sign);
    }
    var core = new TensorCore(a.format(), b.format(), d.format(), d.format());
    TensorCore.Factors[] right = decoded(b, columns);
    return rows -> {
      TensorCore.Factors[] left = decoded(a, rows);
      return (row, column, sum) -> core.dot(left[row], right[column], sum);
    };
  }

  private static TensorCore.Factors[] decoded(Type type, long[][] lines) {
    return Arrays.stream(lines)
        .map(bits -> new TensorCore.Factors(type.format(), bits))
        .toArray(TensorCore.Factors[]::new);
  }

  private Function<long[][], Cell> ofIntegers(long[][] columns) {
    DotProduct dot = DotProduct.ofIntegers(saturates);
    extend(b, columns);
    return rows -> {
      extend(a, rows);
      return (row, column, sum) -> dot.apply(rows[row], columns[column], sum);
    };
  }

  private static void extend(Type type, long[][] lines) {
    for (long[] line : lines) {
      Arrays.setAll(line, k -> type.extend(line[k]));
    }
  }
}

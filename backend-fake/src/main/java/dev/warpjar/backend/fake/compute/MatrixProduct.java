package dev.warpjar.backend.fake.compute;

import dev.warpjar.backend.fake.decode.Decoding;
import dev.warpjar.backend.fake.decode.Lanes;
import dev.warpjar.backend.fake.decode.Operation;
import java.util.Arrays;

/** {@code D = A × B + C} on fragments, for both {@code mma} and {@code wmma.mma}. */
record MatrixProduct(Fragment d, Fragment a, Fragment b, Fragment c, DotProduct dot) {
  /** Says which elements of B meet a row of A. */
  @FunctionalInterface
  interface Pairing {
    /** Each stored element of A meets the element of B with the same k. */
    Pairing DENSE = (_, _, k) -> k;

    /** Returns the offset in B from the start of the result's column, for an element of A. */
    int offset(Lanes lanes, int row, int k);
  }

  Operation bind(Decoding in, int[] aSlots, int[] bSlots, Pairing pairing) {
    int[] dSlots = d.destinations(in);
    int[] cSlots = c.sources(in, 3);
    in.converge();
    int depth = a.columns();
    return (lanes, mask) -> {
      long[] left = a.gather(lanes, aSlots);
      long[] right = b.gather(lanes, bSlots);
      long[] sums = c.gather(lanes, cSlots);
      long[] factors = new long[depth];
      int[] offsets = new int[depth];
      for (int row = 0; row < d.rows(); row++) {
        long[] rowOfA = Arrays.copyOfRange(left, row * depth, (row + 1) * depth);
        for (int k = 0; k < depth; k++) {
          offsets[k] = pairing.offset(lanes, row, k);
        }
        for (int column = 0; column < d.columns(); column++) {
          for (int k = 0; k < depth; k++) {
            factors[k] = right[column * b.columns() + offsets[k]];
          }
          int cell = row * d.columns() + column;
          sums[cell] = dot.apply(rowOfA, factors, sums[cell]);
        }
      }
      d.scatter(sums, lanes, dSlots, mask);
    };
  }
}

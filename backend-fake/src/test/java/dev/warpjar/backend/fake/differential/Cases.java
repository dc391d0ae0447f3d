package dev.warpjar.backend.fake.differential;

import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.LongStream;

/** The operands that a form is tried on: edge values first, then seeded random ones. */
final class Cases {
  /** Each thread's share of the scratch memory. */
  static final int SCRATCH_BYTES = 64;

  /** The committed records are of seed 0. Another seed gives a GPU fresh operands to compare. */
  private static final long SEED = Long.getLong("forms.seed", 0);

  private static final int WARP = 32;
  private static final int EDGE_PAIRS = 36 * 36;

  private record Key(List<Operand> operands, int cases) {}

  private static final Map<Key, long[]> INPUTS = new ConcurrentHashMap<>();
  private static final Map<Integer, long[]> SCRATCH = new ConcurrentHashMap<>();

  private Cases() {}

  /** Returns one row for each input, of one value for each case. Callers share the array. */
  static long[] inputs(Form form) {
    return INPUTS.computeIfAbsent(new Key(form.inputs(), form.cases()), Cases::generate);
  }

  /** Returns what the scratch memory holds at first. Callers share the array. */
  static long[] scratch(Form form) {
    return SCRATCH.computeIfAbsent(
        form.usesScratch() ? form.cases() * SCRATCH_BYTES / Long.BYTES : 0,
        words -> LongStream.generate(new Random(words)::nextLong).limit(words).toArray());
  }

  private static long[] generate(Key key) {
    // Random's algorithm is part of Java's specification, so the record holds on every JDK.
    Random random = new Random(SEED * 1000 + key.operands().size());
    int cases = key.cases();
    long[] values = new long[key.operands().size() * cases];
    boolean alone = key.operands().size() == 1;
    int stride = 1;
    int row = 0;
    for (Operand operand : key.operands()) {
      Element element = operand.element();
      long[] edges = element.edges();
      long[] landmarks = element.landmarks();
      long[] listed =
          alone
              ? LongStream.concat(Arrays.stream(edges), Arrays.stream(landmarks)).toArray()
              : edges;
      // A matrix of edge values would be mostly one value, and would hide a wrong layout.
      boolean counted = operand.range() == Range.ANY && cases > 256 && !operand.isPredicate();
      int listedCases = counted ? (alone ? listed.length : EDGE_PAIRS) : 0;
      for (int i = 0; i < cases; i++) {
        long value = 0;
        for (int part = operand.count() - 1; part >= 0; part--) {
          long drawn = operand.range().draw(element, random, edges, landmarks);
          if (operand.isPredicate()) {
            drawn = predicate(i, random);
          } else if (i < listedCases) {
            boolean inTurn = part == 0 && stride * listed.length <= listedCases;
            drawn = inTurn ? listed[i / stride % listed.length] : Range.pick(random, listed);
          }
          value = (value << element.bits()) | (drawn & element.mask());
        }
        values[row * cases + i] = value;
      }
      stride = counted ? Math.min(stride * listed.length, cases) : stride;
      row++;
    }
    return values;
  }

  /** Most warps disagree, but some are all true and some all false. */
  private static long predicate(int index, Random random) {
    int warp = index / WARP % 16;
    return warp >= 14 ? warp & 1 : random.nextInt(2);
  }
}

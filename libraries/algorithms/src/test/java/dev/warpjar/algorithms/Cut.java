package dev.warpjar.algorithms;

import dev.warpjar.Allocator;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.function.BinaryOperator;
import java.util.function.IntFunction;
import java.util.stream.IntStream;

/**
 * An array's segments, both as the library is told of them and as the start of each, and the last
 * end.
 */
@SuppressWarnings("ArrayRecordComponent")
record Cut(Aggregates aggregates, int[] offsets, Kind kind, int n) {
  enum Kind {
    WHOLE,
    ROWS,
    OFFSETS,
    KEYS
  }

  static Cut random(Kind kind, Algorithms algorithms, Allocator memory, int n, Random random) {
    if (kind == Kind.WHOLE) {
      return new Cut(algorithms, new int[] {0, n}, kind, n);
    }
    if (kind == Kind.ROWS) {
      int[] divisors = IntStream.rangeClosed(1, Math.max(n, 1)).filter(it -> n % it == 0).toArray();
      int columns = divisors[random.nextInt(divisors.length)];
      return new Cut(
          algorithms.byRows(columns),
          IntStream.rangeClosed(0, n / columns).map(i -> i * columns).toArray(),
          kind,
          n);
    }
    // Most are short or empty, and a few span tiles.
    IntStream.Builder starts = IntStream.builder();
    for (int at = kind == Kind.KEYS ? 0 : random.nextInt(3);
        at < n;
        at += random.nextInt(random.nextInt(100) == 0 ? 9000 : 6)) {
      starts.add(at);
    }
    if (kind == Kind.OFFSETS) {
      int[] offsets = n == 0 ? new int[2] : starts.add(n - random.nextInt(2)).build().toArray();
      Column column =
          new Column(
              random.nextBoolean() ? Scalar.INT : Scalar.LONG,
              Arrays.stream(offsets).asLongStream().toArray());
      return new Cut(algorithms.bySegments(column.upload(memory)), offsets, kind, n);
    }
    int[] offsets = starts.add(n).build().distinct().toArray();
    long[] keys = new long[n];
    for (int i = 1; i < offsets.length; i++) {
      Arrays.fill(keys, offsets[i - 1], offsets[i], i % 3);
    }
    return new Cut(
        algorithms.byKey(
            new Column(List.of(Scalar.values()).get(random.nextInt(4)), keys).upload(memory)),
        offsets,
        kind,
        n);
  }

  int count() {
    return offsets.length - 1;
  }

  /** Returns the length that a reduction's output must have. */
  int room() {
    return kind == Kind.KEYS ? n : count();
  }

  IntStream segment(int i) {
    return IntStream.range(offsets[i], offsets[i + 1]);
  }

  /** Scans in plain Java. */
  <T> List<T> scan(
      IntFunction<T> element, T identity, BinaryOperator<T> combine, boolean isExclusive) {
    List<T> results = new ArrayList<>();
    T sum = identity;
    for (int i = 0; i < n; i++) {
      T before = Arrays.binarySearch(offsets, i) >= 0 ? identity : sum;
      sum = combine.apply(before, element.apply(i));
      results.add(isExclusive ? before : sum);
    }
    return results;
  }

  <T> List<T> reduce(IntFunction<T> element, T identity, BinaryOperator<T> combine) {
    return IntStream.range(0, count())
        .mapToObj(i -> segment(i).mapToObj(element).reduce(identity, combine))
        .toList();
  }
}

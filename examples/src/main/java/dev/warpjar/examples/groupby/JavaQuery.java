package dev.warpjar.examples.groupby;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.IntStream;
import org.apache.arrow.vector.BaseFixedWidthVector;
import org.jspecify.annotations.Nullable;

/** The query as one loop over a hash map, to compare with. */
final class JavaQuery {
  /** Doubles that are added in another order differ by about this share of their magnitudes. */
  private static final double TOLERANCE = 1e-9;

  private final Map<@Nullable Long, Total> totals = new HashMap<>();
  private final Batch batch;

  private static final class Total {
    long whole;
    double floating;
    double magnitude;
    long count;
  }

  JavaQuery(Batch batch) {
    this.batch = batch;
  }

  void addBatch() {
    BaseFixedWidthVector tested = batch.tested();
    for (int row = 0; row < batch.rows(); row++) {
      if (tested != null
          && (tested.isNull(row) || !(Batch.numberAt(tested, row) > batch.limit()))) {
        continue;
      }
      Long key = batch.key().isNull(row) ? null : Batch.integerAt(batch.key(), row);
      Total total = totals.computeIfAbsent(key, _ -> new Total());
      if (batch.value().isNull(row)) {
        continue;
      }
      total.count++;
      if (batch.sumsFloats()) {
        double value = Batch.numberAt(batch.value(), row);
        total.floating += value;
        total.magnitude += Math.abs(value);
      } else {
        total.whole += Batch.integerAt(batch.value(), row);
      }
    }
  }

  List<Group> finish() {
    List<Group> groups = new ArrayList<>();
    totals.forEach((key, total) -> groups.add(new Group(key, sumOf(total), total.count)));
    groups.sort(Group.ORDER);
    return groups;
  }

  private @Nullable Number sumOf(Total total) {
    if (total.count == 0) {
      return null;
    }
    return batch.sumsFloats() ? (Number) total.floating : (Number) total.whole;
  }

  /** Tells whether another result has the same groups, in order. */
  boolean agreesWith(List<Group> groups) {
    return groups.size() == totals.size()
        && groups.stream().map(Group::key).distinct().count() == groups.size()
        && IntStream.range(1, groups.size())
            .allMatch(i -> Group.ORDER.compare(groups.get(i - 1), groups.get(i)) < 0)
        && groups.stream().allMatch(this::has);
  }

  private boolean has(Group group) {
    Total total = totals.get(group.key());
    return total != null
        && total.count == group.count()
        && (Objects.equals(group.sum(), sumOf(total))
            || (group.sum() instanceof Double sum
                && Math.abs(sum - total.floating) <= TOLERANCE * total.magnitude));
  }
}

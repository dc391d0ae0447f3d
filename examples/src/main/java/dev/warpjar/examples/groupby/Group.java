package dev.warpjar.examples.groupby;

import java.util.Comparator;
import org.jspecify.annotations.Nullable;

/**
 * A line of the result.
 *
 * @param key null for the rows that have none
 * @param sum a Long or a Double, or null if all values are
 * @param count of the values that are not null
 */
record Group(@Nullable Long key, @Nullable Number sum, long count) {
  /** Greatest sum first, then by key, with nulls last in both. */
  static final Comparator<Group> ORDER =
      Comparator.comparing(Group::sum, Comparator.nullsLast(Group::descending))
          .thenComparing(Group::key, Comparator.nullsLast(Comparator.<Long>naturalOrder()));

  private static int descending(Number a, Number b) {
    return a instanceof Long
        ? Long.compare(b.longValue(), a.longValue())
        : Double.compare(b.doubleValue(), a.doubleValue());
  }
}

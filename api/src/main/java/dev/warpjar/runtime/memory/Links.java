package dev.warpjar.runtime.memory;

import dev.warpjar.runtime.stream.WorkQueue;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.stream.Stream;

/**
 * One resource's place among the stored pointers. Its device's {@link StoredPointers} guards it.
 */
final class Links {
  final StoredPointers all;
  final TrackedResource owner;

  /** The pointers in this memory, by their addresses. */
  final NavigableMap<Long, StoredPointer> stored = new TreeMap<>();

  /** Pointers that only a graph's replay overwrites, so that nobody knows when they go. */
  final List<StoredPointer> displaced = new ArrayList<>(0);

  /** The memory that points here, with its number of pointers. */
  final Map<Links, Integer> holders = new HashMap<>(2);

  int pointersHere;

  /** The last work on each stream that could reach this through a pointer that has since gone. */
  final Map<WorkQueue, Long> formerUses = new HashMap<>(2);

  Links(StoredPointers all, TrackedResource owner) {
    this.all = all;
    this.owner = owner;
  }

  /** Tells whether nothing but stored pointers keeps this. */
  boolean isAbandoned() {
    return owner.isClosedItself() && owner.holds() == pointersHere;
  }

  Stream<StoredPointer> pointers() {
    return Stream.concat(stored.values().stream(), displaced.stream());
  }
}

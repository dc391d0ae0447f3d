package dev.warpjar.ptx.report;

import java.util.List;

/** What is counted at a line. Stored tallies have the numbers in this order. */
public enum Metric {
  /** The threads that ran the line's most frequent instruction. */
  THREADS,
  LOAD_SECTORS,
  NEEDED_LOAD_SECTORS,
  STORE_SECTORS,
  NEEDED_STORE_SECTORS,
  LOAD_CONFLICTS,
  STORE_CONFLICTS,
  DIVERGENT_BRANCHES,
  LOCAL_BYTES,
  /** The accesses whose conflicts come from a model that no GPU has confirmed. */
  ESTIMATED_ACCESSES;

  public static final List<Metric> ALL = List.of(values());

  @SuppressWarnings("EnumOrdinal")
  public int index() {
    return ordinal();
  }
}

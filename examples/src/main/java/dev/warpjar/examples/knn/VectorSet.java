package dev.warpjar.examples.knn;

/** What is known of some vectors without reading them. */
public interface VectorSet {
  /** Returns what messages call them. */
  String name();

  /** Returns their dimension, or 0 if that is unknown because there are none. */
  int dimension();

  /** Returns their number. */
  long count();
}

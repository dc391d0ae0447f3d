package dev.warpjar.examples.knn;

import java.io.Serializable;
import java.util.Objects;

/**
 * Each query's nearest vectors, nearest first. Of two at one distance, the lower index is first.
 */
public final class Neighbours implements Serializable {
  private static final long serialVersionUID = 1;

  private final int queries;
  private final int k;
  private final long[] indices;
  private final double[] squaredDistances;

  Neighbours(int queries, int k) {
    this.queries = queries;
    this.k = k;
    this.indices = new long[Math.multiplyExact(queries, k)];
    this.squaredDistances = new double[indices.length];
  }

  /** Returns the number of queries. */
  public int queries() {
    return queries;
  }

  /** Returns how many neighbours each has: the K asked for, unless the base had fewer. */
  public int k() {
    return k;
  }

  /** Returns a neighbour's index in its file. Queries and ranks count from 0. */
  public long index(int query, int rank) {
    return indices[query * k + Objects.checkIndex(rank, k)];
  }

  /** Returns the square of a neighbour's distance. */
  public double squaredDistance(int query, int rank) {
    return squaredDistances[query * k + Objects.checkIndex(rank, k)];
  }

  /** Returns the indices of a query's neighbours, with spaces between them. */
  public String line(int query) {
    StringBuilder line = new StringBuilder();
    for (int rank = 0; rank < k; rank++) {
      line.append(rank == 0 ? "" : " ").append(index(query, rank));
    }
    return line.toString();
  }

  /** Combines this with the result of the same queries on another part of the base. */
  public Neighbours merge(Neighbours other, int atMost) {
    if (other.queries != queries) {
      throw new IllegalArgumentException(
          "Cannot merge the results of " + queries + " and " + other.queries + " queries.");
    }
    Neighbours merged = new Neighbours(queries, Math.min(atMost, k + other.k));
    for (int query = 0, at = 0; query < queries; query++) {
      for (int own = 0, theirs = 0; own + theirs < merged.k; at++) {
        boolean takeOwn = theirs == other.k || (own < k && isNearer(query, own, other, theirs));
        Neighbours source = takeOwn ? this : other;
        int rank = takeOwn ? own++ : theirs++;
        merged.indices[at] = source.index(query, rank);
        merged.squaredDistances[at] = source.squaredDistance(query, rank);
      }
    }
    return merged;
  }

  private boolean isNearer(int query, int rank, Neighbours other, int otherRank) {
    int order =
        Double.compare(squaredDistance(query, rank), other.squaredDistance(query, otherRank));
    return order != 0 ? order < 0 : index(query, rank) < other.index(query, otherRank);
  }

  void put(int firstQuery, long[] someIndices, double[] someDistances) {
    System.arraycopy(someIndices, 0, indices, firstQuery * k, someIndices.length);
    System.arraycopy(someDistances, 0, squaredDistances, firstQuery * k, someDistances.length);
  }
}

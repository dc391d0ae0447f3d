package dev.warpjar.examples.bfs;

import java.util.Arrays;

/** An undirected graph whose vertices are numbered from 0 in the order of their ids. */
public final class Graph {
  final long[] ids;

  /** Vertex {@code v} has the neighbours from {@code offsets[v]} up to {@code offsets[v + 1]}. */
  final int[] offsets;

  final int[] neighbours;

  /** Takes the ids at the ends of each edge, two to an edge. */
  public Graph(long[] ends) {
    ids = distinct(ends);
    int[] vertices = Arrays.stream(ends).parallel().mapToInt(this::vertex).toArray();
    offsets = new int[ids.length + 1];
    for (int vertex : vertices) {
      offsets[vertex]++;
    }
    Arrays.parallelPrefix(offsets, Integer::sum);
    neighbours = new int[vertices.length];
    for (int end = 0; end < vertices.length; end++) {
      neighbours[--offsets[vertices[end]]] = vertices[end ^ 1];
    }
  }

  private static long[] distinct(long[] values) {
    long[] sorted = values.clone();
    Arrays.parallelSort(sorted);
    int count = 0;
    for (long value : sorted) {
      if (count == 0 || value != sorted[count - 1]) {
        sorted[count++] = value;
      }
    }
    return Arrays.copyOf(sorted, count);
  }

  /** Returns the number of vertices. */
  public int size() {
    return ids.length;
  }

  /** Returns the vertex that has an id, or a negative number. */
  public int vertex(long id) {
    return Arrays.binarySearch(ids, id);
  }

  /** Searches on one core of the host, for comparison. An unreached vertex gets -1. */
  public int[] distancesOnHost(int source) {
    int[] distances = new int[size()];
    Arrays.fill(distances, -1);
    int[] queue = new int[size()];
    distances[source] = 0;
    queue[0] = source;
    for (int head = 0, tail = 1; head < tail; head++) {
      for (int edge = offsets[queue[head]]; edge < offsets[queue[head] + 1]; edge++) {
        if (distances[neighbours[edge]] < 0) {
          distances[neighbours[edge]] = distances[queue[head]] + 1;
          queue[tail++] = neighbours[edge];
        }
      }
    }
    return distances;
  }
}

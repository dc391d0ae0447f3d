#include <warpjar/megakernel.cuh>

// Starts as zeros. Only `advance` changes the first four, so a whole round sees the same values.
struct alignas(16) Frontier {
  int begin, end;  // The frontier's place in the queue.
  int dense;
  int distance;  // Of the vertices that this round finds.
  int denseRounds;
  int queued;
  int queuedEdges;  // Of all the vertices queued so far.
  int edgesBefore;  // Of those up to `end`.
};

/// A graph whose vertex v has the neighbours from offsets[v] up to offsets[v + 1].
struct Search {
  int vertices;
  int edges;
  int source;
  const int* offsets;
  const int* neighbours;
  int* distances;  // Starts as -1.
  int2* queue;     // Room for every vertex.
  Frontier* frontier;
};

namespace {

// Lanes that share one vertex of a sparse frontier, so that its edges are followed at once.
constexpr int kLanes = 8;

// A dense round reads every vertex and perhaps every unvisited edge, but far more cheaply than a
// sparse one follows an edge.
constexpr int kDenseAdvantage = 14;

// The queue holds each vertex as its range of neighbours, which spares the next round a load.
__device__ int2 range(const Search& s, int vertex) {
  return make_int2(s.offsets[vertex], s.offsets[vertex + 1]);
}

__device__ int enqueue(const Search& s, int2 edges) {
  s.queue[atomicAdd(&s.frontier->queued, 1)] = edges;
  return edges.y - edges.x;
}

// The frontier's vertices claim their unvisited neighbours.
__device__ int push(const Search& s, const Frontier& now) {
  int found = 0;
  for (long long task : warpjar::each(static_cast<long long>(now.end - now.begin) * kLanes)) {
    int2 edges = s.queue[now.begin + task / kLanes];
    for (unsigned edge = edges.x + task % kLanes; edge < edges.y; edge += kLanes) {
      int vertex = s.neighbours[edge];
      int2 its = range(s, vertex);
      if (atomicCAS(&s.distances[vertex], -1, now.distance) == -1) {
        found += enqueue(s, its);
      }
    }
  }
  return found;
}

// Each unvisited vertex looks for a neighbour in the frontier, and stops at the first.
__device__ int pull(const Search& s, int distance) {
  volatile int* distances = s.distances;
  int found = 0;
  for (int vertex : warpjar::each(s.vertices)) {
    if (distances[vertex] == -1) {
      int2 edges = range(s, vertex);
      for (int edge = edges.x; edge < edges.y; edge++) {
        if (distances[s.neighbours[edge]] == distance - 1) {
          distances[vertex] = distance;
          found += enqueue(s, edges);
          break;
        }
      }
    }
  }
  return found;
}

}  // namespace

__device__ void expand(const Search& s, warpjar::Round) {
  Frontier now = {s.frontier->begin, s.frontier->end, s.frontier->dense, s.frontier->distance};
  int found = 0;
  if (now.distance > 0) {
    found = now.dense ? pull(s, now.distance) : push(s, now);
  } else if (blockIdx.x == 0 && threadIdx.x == 0) {
    s.distances[s.source] = 0;
    found = enqueue(s, range(s, s.source));
  }
  if (__any_sync(~0u, found)) {
    for (int lanes = 16; lanes > 0; lanes /= 2) {
      found += __shfl_down_sync(~0u, found, lanes);
    }
    if (threadIdx.x % 32 == 0) {
      atomicAdd(&s.frontier->queuedEdges, found);
    }
  }
}

// Makes what was just queued the frontier, and chooses how to expand it.
__device__ bool advance(const Search& s, warpjar::Round) {
  Frontier next = *s.frontier;
  long long frontierEdges = next.queuedEdges - next.edgesBefore;
  long long denseWork = static_cast<long long>(s.edges - next.queuedEdges) + s.vertices;
  next.distance++;
  next.denseRounds += next.dense;
  next.dense = frontierEdges * kDenseAdvantage > denseWork;
  next.begin = next.end;
  next.end = next.queued;
  next.edgesBefore = next.queuedEdges;
  *s.frontier = next;
  return next.begin == next.end;
}

/// Finds the vertices' distances from the source, going on from where the last run ended.
WARPJAR_MEGAKERNEL(search, Search,
    phase(expand),
    until(advance));

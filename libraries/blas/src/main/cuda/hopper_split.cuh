// Products with few rows or few tiles. The blocks of a cluster share one tile and split k, then add
// their sums in a fixed order through each other's shared memory. B is the instruction's left
// operand, whose 64 rows are fixed, so that a tile can have as few as 16 rows of A.
#pragma once

#include "hopper_finish.cuh"
#include "hopper_wgmma.cuh"

namespace hopper::split {

/** A warpgroup for each slab of columns, and a warp that loads. */
constexpr int threads(int columns) { return columns / SLAB * 128 + 32; }

/** The spare quad keeps a warp's stores off one bank. */
template <int ROWS, int COLUMNS>
using Sums = unsigned[ROWS][COLUMNS + 4];

template <int ROWS, int COLUMNS>
__device__ void addAndFinish(const Arguments& x, Corner tile, Sums<ROWS, COLUMNS>& own) {
  unsigned blocks = __clusterSizeInBlocks(), quads = min(ROWS, x.layout.m - tile.row) * COLUMNS / 4;
#pragma unroll 1
  for (unsigned i = __clusterRelativeBlockRank() * blockDim.x + threadIdx.x; i < quads; i += blocks * blockDim.x) {
    unsigned row = i / (COLUMNS / 4), column = i % (COLUMNS / 4) * 4;
    Quad<unsigned> sums = {};
#pragma unroll 2
    for (unsigned rank = 0; rank < blocks; rank++) {
      add(x.layout, sums, *static_cast<Quad<unsigned>*>(__cluster_map_shared_rank(&own[row][column], rank)));
    }
    finishWords(x, tile.batch, tile.row + row, tile.column + column, sums);
  }
}

/** A cluster has no more blocks than k has steps. */
template <int ROWS, int COLUMNS, int STAGES>
__device__ void multiply(const Arguments& x, const CUtensorMap& mapA, const CUtensorMap& mapB) {
  using Stages = Ring<STAGES, (ROWS + COLUMNS) * DEPTH_BYTES>;
  static_assert(sizeof(Sums<ROWS, COLUMNS>) <= Stages::BYTES);
  constexpr int MULTIPLYING_WARPS = COLUMNS / 16;

  const MatmulLayout& p = x.layout;
  unsigned blocks = __clusterSizeInBlocks(), rank = __clusterRelativeBlockRank();
  Corner tile(p, blockIdx.x / blocks, ROWS, COLUMNS, 16);
  int first = stepCount(p) * rank / blocks, end = stepCount(p) * (rank + 1) / blocks;
  char* shared = alignedShared();
  Stages ring(shared, MULTIPLYING_WARPS);
  __syncthreads();
  awaitEarlierKernels();

  unsigned warp = __shfl_sync(~0u, threadIdx.x / 32, 0), lane = threadIdx.x % 32;
  unsigned sums[ROWS / 2] = {};
  if (warp < MULTIPLYING_WARPS) {
    Panel b = {warp / 4 * SLAB_BYTES, p.typeB, p.transposeB}, a = {COLUMNS * DEPTH_BYTES, p.typeA, !p.transposeA};
    Products<ROWS, Stages>{ring, b, a, end - first, false, sums}.run();
  } else if (lane == 0) {
    Source a = Source::ofA(p, mapA, tile.batch), b = Source::ofB(p, mapB, tile.batch);
#pragma unroll 1
    for (int step = first, depth = elementsPerStep(p); step < end; step++, ring.advance()) {
      ring.claim();
#pragma unroll
      for (int i = 0; i < COLUMNS; i += SLAB) {
        b.copySlab(ring.address() + i * DEPTH_BYTES, ring.full(), tile.column + i, step * depth);
      }
#pragma unroll
      for (int i = 0; i < ROWS; i += SLAB) {
        a.copySlab(ring.address() + (COLUMNS + i) * DEPTH_BYTES, ring.full(), tile.row + i, step * depth);
      }
    }
  }
  __syncwarp();
  __syncthreads();

  auto& own = *reinterpret_cast<Sums<ROWS, COLUMNS>*>(shared);
  if (warp < MULTIPLYING_WARPS) {
#pragma unroll
    for (int i = 0; i < ROWS / 2; i++) {
      own[i / 4 * 8 + lane % 4 * 2 + i % 2][warp * 16 + i / 2 % 2 * 8 + lane / 4] = sums[i];
    }
  }
  blocks == 1 ? __syncthreads() : syncCluster();
  addAndFinish<ROWS, COLUMNS>(x, tile, own);
  if (blocks > 1) syncCluster();
}

}  // namespace hopper::split

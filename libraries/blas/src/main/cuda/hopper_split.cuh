// Products with few rows or few tiles. The blocks of a cluster share one tile and split k, then add
// their sums in a fixed order through each other's shared memory. B is the instruction's left
// operand, whose 64 rows are fixed, so that a tile can have as few as 16 rows of A.
#pragma once

#include "hopper_finish.cuh"
#include "hopper_wgmma.cuh"

namespace hopper::split {

/** A warpgroup for each slab of columns, and a warp that loads. */
__host__ __device__ constexpr int threads(int columns) { return columns / SLAB * 128 + 32; }

/** The spare quad keeps a warp's stores off one bank. */
template <int ROWS, int COLUMNS>
using Sums = unsigned[ROWS][COLUMNS + 4];

template <int ROWS, int COLUMNS>
__device__ void addAndFinish(const Arguments& x, Corner tile, Sums<ROWS, COLUMNS>& own) {
  constexpr unsigned ACROSS = COLUMNS / 4, DOWN = threads(COLUMNS) / ACROSS;
  unsigned blocks = __clusterSizeInBlocks(), column = threadIdx.x % ACROSS * 4;
  unsigned first = tile.row + threadIdx.x / ACROSS * blocks + __clusterRelativeBlockRank();
  Columns(x, tile.batch, tile.column + column, DOWN * blocks, tile.row + ROWS)
      .finishFrom(first, blocks, [&](unsigned row, unsigned rank) {
        auto* quad = reinterpret_cast<Quad<unsigned>*>(&own[row - tile.row][column]);
        return blocks == 1 ? *quad : *static_cast<Quad<unsigned>*>(__cluster_map_shared_rank(quad, rank));
      });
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
  if (threadIdx.x == 32) prefetch(mapA), prefetch(mapB);
  __syncthreads();
  awaitEarlierKernels();

  unsigned warp = uniform(threadIdx.x / 32), lane = threadIdx.x % 32;
  unsigned sums[ROWS / 2];
  if (warp < MULTIPLYING_WARPS) {
    Panel b = {warp / 4 * SLAB_BYTES, p.typeB, p.transposeB}, a = {COLUMNS * DEPTH_BYTES, p.typeA, !p.transposeA};
    Products<ROWS, Stages>{ring, b, a, end - first, false, sums}.run();
  } else if (isElected()) {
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

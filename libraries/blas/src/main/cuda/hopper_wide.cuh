// Large products. Blocks stay resident and take tile after tile: one warpgroup loads, and two multiply.
// Two blocks of a cluster have tiles one above the other, and each loads half of B for both.
#pragma once

#include "hopper_finish.cuh"
#include "hopper_wgmma.cuh"

namespace hopper::wide {

constexpr int ROWS = 128, COLUMNS = 256, THREADS = 384, MULTIPLYING_WARPS = 8;
using Stages = Ring<4, (ROWS + COLUMNS) * DEPTH_BYTES>;

/** Behind the ring, each warp has room for two boxes of C on their way out. */
constexpr int BOX_ROWS = 16, BOX_COLUMNS = 64, BOX_BYTES = 2 * BOX_ROWS * BOX_COLUMNS;

template <class Action>
__device__ void forEachTile(const MatmulLayout& p, unsigned tiles, Action action) {
  unsigned blocks = __clusterSizeInBlocks();
#pragma unroll 1
  for (unsigned index = blockIdx.x / blocks; index < tiles; index += gridDim.x / blocks) {
    Corner tile(p, index, blocks * ROWS, COLUMNS, 16 / blocks);
    tile.row += __clusterRelativeBlockRank() * ROWS;
    action(tile);
  }
}

__device__ inline void load(Stages& ring, const MatmulLayout& p, Corner tile, Source a, Source b) {
  int depth = elementsPerStep(p), slabs = COLUMNS / SLAB / __clusterSizeInBlocks();
  int first = __clusterRelativeBlockRank() * slabs;
#pragma unroll 1
  for (int step = 0, steps = stepCount(p); step < steps; step++, ring.advance()) {
    ring.claim();
#pragma unroll
    for (int i = 0; i < ROWS / SLAB; i++) {
      a.copySlab(ring.address() + i * SLAB_BYTES, ring.full(), tile.row + i * SLAB, step * depth);
    }
#pragma unroll 1
    for (int i = first; i < first + slabs; i++) {
      b.copySlab(ring.address() + (ROWS / SLAB + i) * SLAB_BYTES, ring.full(), tile.column + i * SLAB,
                 step * depth, __clusterSizeInBlocks() == 2);
    }
  }
}

/** Writes a warp's 16 rows with tensor copies, which go on while the next tile is multiplied. */
template <class Pair>
__device__ void storeBoxes(const unsigned* sums, float factor, char* room, const CUtensorMap& map, Corner at) {
  unsigned lane = threadIdx.x % 32;
#pragma unroll
  for (int box = 0; box < COLUMNS / BOX_COLUMNS; box++) {
    unsigned start = sharedAddress(room) + box % 2 * BOX_BYTES;
    if (lane == 0) asm volatile("cp.async.bulk.wait_group.read 1;" ::: "memory");
    __syncwarp();
#pragma unroll
    for (int square = 0; square < BOX_COLUMNS / 16; square++) {
      unsigned words[4];
#pragma unroll
      for (int i = 0; i < 4; i++) {
        const unsigned* two = sums + box * BOX_COLUMNS / 2 + square * 8 + 2 * i;
        words[i] = pack(Pair{}, factor * __uint_as_float(two[0]), factor * __uint_as_float(two[1]));
      }
      unsigned line = start + lane % 16 * DEPTH_BYTES + ((2 * square + lane / 16) ^ lane % 8) * 16;
      asm volatile("stmatrix.sync.aligned.m8n8.x4.shared.b16 [%0], {%1, %2, %3, %4};"
                   ::"r"(line), "r"(words[0]), "r"(words[1]), "r"(words[2]), "r"(words[3]) : "memory");
    }
    asm volatile("fence.proxy.async.shared::cta;" ::: "memory");
    __syncwarp();
    if (lane == 0) {
      asm volatile("cp.async.bulk.tensor.3d.global.shared::cta.bulk_group [%0, {%1, %2, %3}], [%4];"
                   "cp.async.bulk.commit_group;"
                   ::"l"(&map), "r"(at.column + box * BOX_COLUMNS), "r"(at.row), "r"(at.batch), "r"(start)
                   : "memory");
    }
  }
}

/** Writes a warp's 16 rows with any epilogue, through shared memory so that stores are whole lines. */
__device__ inline void finishRows(const unsigned* sums, const Arguments& x, char* room, Corner at) {
  constexpr int WIDTH = 64;
  unsigned lane = threadIdx.x % 32;
  // The twist keeps four rows off each other's banks.
  auto place = [=](unsigned row, unsigned column) { return room + 4 * (row * WIDTH + (column ^ row % 4 * 8)); };
#pragma unroll 1
  for (int piece = 0; piece < COLUMNS / WIDTH && piece * WIDTH < x.layout.n - at.column; piece++) {
    // Registers cannot be indexed, so each piece has its own stores.
#pragma unroll
    for (int i = 0; i < COLUMNS / 2; i += 2) {
      if (i / (WIDTH / 2) == piece) {
        char* to = place(lane / 4 + i % 4 * 4, i / 4 * 8 % WIDTH + lane % 4 * 2);
        *reinterpret_cast<uint2*>(to) = {sums[i], sums[i + 1]};
      }
    }
    __syncwarp();
    Columns(x, at.batch, at.column + piece * WIDTH + lane % 16 * 4, 2, at.row + BOX_ROWS)
        .finishFrom(at.row + lane / 16, 1, [&](unsigned row, unsigned) {
          return *reinterpret_cast<Quad<unsigned>*>(place(row - at.row, lane % 16 * 4));
        });
    __syncwarp();
  }
}

/** Without a map of C, the sums take the general epilogue. */
__device__ inline void multiply(const Arguments& x, const CUtensorMap& mapA, const CUtensorMap& mapB,
                                const CUtensorMap* mapC, unsigned tiles) {
  const MatmulLayout& p = x.layout;
  char* shared = alignedShared();
  Stages ring(shared, MULTIPLYING_WARPS * __clusterSizeInBlocks());
  if (threadIdx.x == 32) prefetch(mapA), prefetch(mapB);
  syncCluster();
  awaitEarlierKernels();

  unsigned warp = uniform(threadIdx.x / 32);
  if (warp >= MULTIPLYING_WARPS) {
    asm volatile("setmaxnreg.dec.sync.aligned.u32 40;");
    if (warp == MULTIPLYING_WARPS && isElected()) {
      forEachTile(p, tiles, [&](Corner tile) {
        load(ring, p, tile, Source::ofA(p, mapA, tile.batch), Source::ofB(p, mapB, tile.batch));
      });
    }
    __syncwarp();
    syncCluster();
    return;
  }

  asm volatile("setmaxnreg.inc.sync.aligned.u32 232;");
  Panel a = {warp / 4 * SLAB_BYTES, p.typeA, !p.transposeA}, b = {ROWS * DEPTH_BYTES, p.typeB, p.transposeB};
  char* room = shared + Stages::BYTES + warp * 2 * BOX_BYTES;
  forEachTile(p, tiles, [&](Corner at) {
    unsigned sums[COLUMNS / 2];
    Products<COLUMNS, Stages>{ring, a, b, stepCount(p), __clusterSizeInBlocks() == 2, sums}.run();
    at.row += warp * BOX_ROWS;
    if (unsigned(at.row) >= p.m) return;
    if (!mapC) return finishRows(sums, x, room, at);
    float factor = float(x.alpha) * (x.scaleA ? *x.scaleA * *x.scaleB : 1);
    if (p.typeC == F16) return storeBoxes<__half2>(sums, factor, room, *mapC, at);
    storeBoxes<__nv_bfloat162>(sums, factor, room, *mapC, at);
  });
  asm volatile("cp.async.bulk.wait_group 0;" ::: "memory");
  // The other block may still release stages here.
  syncCluster();
}

}  // namespace hopper::wide

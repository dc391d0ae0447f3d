// Correct kernels on NVIDIA's libraries. Each reads 4096 random words and writes up to 4096.
#include <cooperative_groups.h>
#include <cooperative_groups/memcpy_async.h>
#include <cooperative_groups/reduce.h>
#include <cooperative_groups/scan.h>

#include <cub/block/block_discontinuity.cuh>
#include <cub/block/block_histogram.cuh>
#include <cub/block/block_load.cuh>
#include <cub/block/block_merge_sort.cuh>
#include <cub/block/block_radix_sort.cuh>
#include <cub/block/block_reduce.cuh>
#include <cub/block/block_scan.cuh>
#include <cub/block/block_store.cuh>
#include <cub/warp/warp_reduce.cuh>
#include <cub/warp/warp_scan.cuh>
#include <cuda/atomic>
#include <cuda/barrier>
#include <cuda/pipeline>

#pragma nv_diag_suppress static_var_with_dynamic_init

namespace cg = cooperative_groups;

#define KERNEL(name) extern "C" __global__ void name(const unsigned* in, unsigned* out)
#define T threadIdx.x
#define I (blockIdx.x * blockDim.x + threadIdx.x)

KERNEL(cub_reduce) {
  using Warps = cub::BlockReduce<unsigned, 96>;
  using Raking = cub::BlockReduce<unsigned, 96, cub::BLOCK_REDUCE_RAKING>;
  __shared__ Warps::TempStorage warps;
  __shared__ Raking::TempStorage raking;
  unsigned sum = Warps(warps).Sum(in[I], 70);
  unsigned most = Raking(raking).Reduce(in[I], cuda::maximum<>{}, 41);
  if (T == 0) out[blockIdx.x] = sum ^ most;
}

KERNEL(cub_scan) {
  using Load = cub::BlockLoad<unsigned, 96, 3, cub::BLOCK_LOAD_WARP_TRANSPOSE>;
  using Store = cub::BlockStore<unsigned, 96, 3, cub::BLOCK_STORE_TRANSPOSE>;
  using Scan = cub::BlockScan<unsigned, 96>;
  __shared__ union {
    Load::TempStorage load;
    Scan::TempStorage scan;
    Store::TempStorage store;
  } shared;
  unsigned items[3];
  Load(shared.load).Load(in + 288 * blockIdx.x, items, 250);
  __syncthreads();
  Scan(shared.scan).InclusiveSum(items, items);
  __syncthreads();
  Store(shared.store).Store(out + 288 * blockIdx.x, items, 250);
}

KERNEL(cub_radix_sort) {
  using Sort = cub::BlockRadixSort<unsigned, 64, 2, unsigned>;
  __shared__ Sort::TempStorage shared;
  unsigned keys[2] = {in[2 * I], in[2 * I + 1]}, values[2] = {2 * I, 2 * I + 1};
  Sort(shared).Sort(keys, values, 0, 12);
  out[2 * I] = keys[0] + values[0];
  out[2 * I + 1] = keys[1] + values[1];
}

KERNEL(cub_merge_sort) {
  using Sort = cub::BlockMergeSort<unsigned, 64, 2>;
  using Heads = cub::BlockDiscontinuity<unsigned, 64>;
  __shared__ Sort::TempStorage sort;
  __shared__ Heads::TempStorage heads;
  unsigned keys[2] = {in[2 * I] % 50, in[2 * I + 1] % 50}, flags[2];
  Sort(sort).Sort(keys, cuda::std::less<>{});
  Heads(heads).FlagHeads(flags, keys, cuda::std::not_equal_to<>{});
  out[2 * I] = 2 * keys[0] + flags[0];
  out[2 * I + 1] = 2 * keys[1] + flags[1];
}

KERNEL(cub_histogram) {
  using Histogram = cub::BlockHistogram<unsigned char, 64, 4, 256, cub::BLOCK_HISTO_ATOMIC>;
  __shared__ Histogram::TempStorage shared;
  __shared__ unsigned counts[256];
  unsigned char samples[4];
  memcpy(samples, in + I, 4);
  Histogram(shared).Histogram(samples, counts);
  __syncthreads();
  for (int bin = T; bin < 256; bin += 64) atomicAdd(&out[bin], counts[bin]);
}

KERNEL(cub_logical_warps) {
  using Reduce = cub::WarpReduce<unsigned, 8>;
  using Scan = cub::WarpScan<unsigned, 7>;
  __shared__ Reduce::TempStorage reduce[8];
  __shared__ Scan::TempStorage scan[2];
  unsigned sum = Reduce(reduce[T / 8]).HeadSegmentedSum(in[I], T % 4 == 0);
  if (T % 4 == 0) out[I] = sum;
  if (T % 32 < 7) Scan(scan[T / 32]).InclusiveSum(in[I], out[1024 + I]);
}

KERNEL(groups_tiles) {
  __shared__ unsigned passed[128];
  auto block = cg::this_thread_block();
  auto eight = cg::tiled_partition<8>(block);
  auto two_warps = cg::tiled_partition<64>(block);
  passed[T] = cg::inclusive_scan(eight, in[I]);
  eight.sync();
  unsigned neighbor = passed[T ^ 7];
  two_warps.sync();
  out[I] = neighbor + passed[T ^ 63] + cg::reduce(two_warps, in[I], cg::bit_xor<unsigned>());
}

KERNEL(groups_partitions) {
  auto warp = cg::tiled_partition<32>(cg::this_thread_block());
  auto alike = cg::labeled_partition(warp, in[I] % 3);
  out[I] = cg::reduce(alike, in[I], cg::plus<unsigned>()) + alike.shfl(T, 0) + alike.thread_rank();
  if (in[I] % 2) {
    auto present = cg::coalesced_threads();
    if (present.thread_rank() == 0) atomicAdd(&out[1024], present.size());
  }
}

KERNEL(groups_grid_sync) {
  auto grid = cg::this_grid();
  unsigned n = grid.size(), *from = out, *to = out + n;
  from[I] = in[I];
  for (int round = 0; round < 5; round++) {
    grid.sync();
    to[I] = from[(I + 77) % n] * 3 + from[n - 1 - I];
    cuda::std::swap(from, to);
  }
}

KERNEL(groups_async_copy) {
  __shared__ alignas(16) unsigned tile[256];
  auto block = cg::this_thread_block();
  cg::memcpy_async(block, tile, in + 256 * blockIdx.x, cuda::aligned_size_t<16>(sizeof tile));
  cg::wait(block);
  out[I] = tile[255 - T];
}

KERNEL(libcu_atomics) {
  using Atomic = cuda::atomic_ref<unsigned, cuda::thread_scope_device>;
  Atomic(out[0]).fetch_add(in[I], cuda::memory_order_relaxed);
  Atomic(out[1]).fetch_max(in[I]);
  cuda::atomic_ref<unsigned short>(reinterpret_cast<unsigned short*>(out)[4 + I % 2]) += in[I];
  cuda::atomic_ref<float>(reinterpret_cast<float&>(out[3])).fetch_add(in[I] % 16);
  if (T % 16 != 0) return;
  Atomic next(out[4]), serving(out[5]);
  unsigned ticket = next.fetch_add(1, cuda::memory_order_relaxed);
  for (int spins = 0; serving.load(cuda::memory_order_acquire) != ticket && spins < 1 << 20; spins++) {}
  out[6] += in[I];
  serving.store(ticket + 1, cuda::memory_order_release);
}

KERNEL(libcu_barrier) {
  __shared__ cuda::barrier<cuda::thread_scope_block> barrier;
  __shared__ alignas(16) unsigned tile[64];
  auto block = cg::this_thread_block();
  if (T == 0) init(&barrier, block.size());
  block.sync();
  for (int round = 0; round < 3; round++) {
    cuda::memcpy_async(block, tile, in + 64 * round, cuda::aligned_size_t<16>(sizeof tile), barrier);
    barrier.arrive_and_wait();
    out[I] = out[I] * 3 + tile[63 - T];
    barrier.wait(barrier.arrive());
  }
}

KERNEL(libcu_pipeline) {
  __shared__ cuda::pipeline_shared_state<cuda::thread_scope_block, 2> state;
  __shared__ unsigned tiles[2][64];
  auto block = cg::this_thread_block();
  auto pipeline = cuda::make_pipeline(block, &state);
  for (int round = 0; round <= 4; round++) {
    if (round < 4) {
      pipeline.producer_acquire();
      cuda::memcpy_async(&tiles[round % 2][T], in + 64 * round + T, sizeof(unsigned), pipeline);
      pipeline.producer_commit();
    }
    if (round > 0) {
      pipeline.consumer_wait();
      out[I] = out[I] * 3 + tiles[(round - 1) % 2][63 - T];
      pipeline.consumer_release();
    }
  }
}

// The two below write floats and doubles, which may differ from a GPU's in their last bits.
template <class Real>
__device__ void apply_math(const unsigned* in, Real* out) {
  Real x = (in[T] % 4096 + 1) / Real(512), y = (in[T + 8] % 255 + 1) / Real(256);
  Real results[] = {sin(x * 1000003), cos(x), exp(x),  log(x),  pow(x, y),   atan2(x, y),
                    tanh(y),          erf(y), sqrt(x), cbrt(x), fmod(x, y),  hypot(x, y)};
  for (int i = 0; i < 12; i++) out[12 * T + i] = results[i];
}

KERNEL(math_float) { apply_math(in, reinterpret_cast<float*>(out)); }

KERNEL(math_double) { apply_math(in, reinterpret_cast<double*>(out)); }

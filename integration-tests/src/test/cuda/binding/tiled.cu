#include <cooperative_groups.h>
#include <cuda.h>
#include <cuda_fp8.h>

#include <cuda/barrier>
#include <cuda/ptx>

using Barrier = cuda::barrier<cuda::thread_scope_block>;
#pragma nv_diag_suppress static_var_with_dynamic_init

/// Sums the columns of each tile of 32 x 8.
extern "C" __global__ void sumColumns(const __grid_constant__ CUtensorMap map, float* sums) {
  __shared__ alignas(128) float tile[8][32];
  __shared__ Barrier landed;
  if (threadIdx.x == 0) {
    init(&landed, blockDim.x);
    cuda::ptx::fence_proxy_async();
    int corner[] = {int(32 * blockIdx.x), 0};
    auto* word = cuda::device::barrier_native_handle(landed);
    cuda::device::barrier_expect_tx(landed, sizeof tile);
    cuda::ptx::cp_async_bulk_tensor(cuda::ptx::space_cluster, cuda::ptx::space_global, tile, &map, corner, word);
  }
  __syncthreads();
  landed.arrive_and_wait();
  float sum = 0;
  for (auto& row : tile) sum += row[threadIdx.x];
  sums[32 * blockIdx.x + threadIdx.x] = sum;
}

/// Doubles 32 floats, which libcu++ fetches with a bulk copy.
extern "C" __global__ void twice(const float* in, float* out) {
  __shared__ alignas(16) float row[32];
  __shared__ Barrier landed;
  auto block = cooperative_groups::this_thread_block();
  if (threadIdx.x == 0) init(&landed, blockDim.x);
  block.sync();
  cudaTriggerProgrammaticLaunchCompletion();
  cudaGridDependencySynchronize();
  cuda::memcpy_async(block, row, in, cuda::aligned_size_t<16>(sizeof row), landed);
  landed.arrive_and_wait();
  out[threadIdx.x] = 2 * row[threadIdx.x];
}

/// Writes before any wait, as a kernel may to an array that is new.
extern "C" __global__ void number(float* out) { out[threadIdx.x] = threadIdx.x; }

extern "C" __global__ void narrow(const float* in, __nv_fp8_e4m3* first, __nv_fp8_e5m2* second) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  first[i] = __nv_fp8_e4m3(in[i]);
  second[i] = __nv_fp8_e5m2(in[i]);
}

// A matrix product for the tuner. A block of SIDE by SIDE threads takes DEPTH columns of A at a
// time, and each thread has WORK by WORK results. n is a multiple of every tile.
template <int SIDE, int WORK, int DEPTH>
__global__ void __launch_bounds__(SIDE* SIDE) product(int n, const float* a, const float* b, float* c) {
  constexpr int TILE = SIDE * WORK;
  __shared__ float rows[TILE][DEPTH + 1], columns[DEPTH][TILE];
  int x = threadIdx.x, y = threadIdx.y, top = blockIdx.y * TILE, left = blockIdx.x * TILE;
  float sums[WORK][WORK] = {};
  for (int start = 0; start < n; start += DEPTH) {
    for (int i = y * SIDE + x; i < TILE * DEPTH; i += SIDE * SIDE) {
      rows[i / DEPTH][i % DEPTH] = a[(top + i / DEPTH) * n + start + i % DEPTH];
      columns[i / TILE][i % TILE] = b[(start + i / TILE) * n + left + i % TILE];
    }
    __syncthreads();
#pragma unroll 4
    for (int k = 0; k < DEPTH; k++)
      for (int i = 0; i < WORK; i++)
        for (int j = 0; j < WORK; j++) sums[i][j] += rows[i * SIDE + y][k] * columns[k][j * SIDE + x];
    __syncthreads();
  }
  for (int i = 0; i < WORK; i++)
    for (int j = 0; j < WORK; j++) c[(top + i * SIDE + y) * n + left + j * SIDE + x] = sums[i][j];
}

#define INSTANCE(...) template __global__ void product<__VA_ARGS__>(int, const float*, const float*, float*);
#define DEPTHS(side, work) INSTANCE(side, work, 16) INSTANCE(side, work, 32)
DEPTHS(8, 2) DEPTHS(8, 4) DEPTHS(8, 8) DEPTHS(16, 1) DEPTHS(16, 2) DEPTHS(16, 4) DEPTHS(16, 8) DEPTHS(32, 2)

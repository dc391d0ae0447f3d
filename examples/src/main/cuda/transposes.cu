/// A block of TILE by ROWS threads moves TILE by TILE elements.
/// @javaConstant TILE, ROWS
constexpr int TILE = 32, ROWS = 8;

extern "C" __global__ void naive(int n, const float* in, float* out) {
  int x = blockIdx.x * TILE + threadIdx.x, y = blockIdx.y * TILE + threadIdx.y;
  for (int i = 0; i < TILE; i += ROWS)
    if (x < n && y + i < n) out[x * n + y + i] = in[(y + i) * n + x];
}

template <int PADDING>
__global__ void tiled(int n, const float* in, float* out) {
  __shared__ float tile[TILE][TILE + PADDING];
  int x = blockIdx.x * TILE + threadIdx.x, y = blockIdx.y * TILE + threadIdx.y;
  for (int i = 0; i < TILE; i += ROWS)
    if (x < n && y + i < n) tile[threadIdx.y + i][threadIdx.x] = in[(y + i) * n + x];
  __syncthreads();
  x = blockIdx.y * TILE + threadIdx.x, y = blockIdx.x * TILE + threadIdx.y;
  for (int i = 0; i < TILE; i += ROWS)
    if (x < n && y + i < n) out[(y + i) * n + x] = tile[threadIdx.x][threadIdx.y + i];
}
template __global__ void tiled<0>(int, const float*, float*);
template __global__ void tiled<1>(int, const float*, float*);

// The work on which the fake device is timed.
constexpr int TILE = 16;

extern "C" __global__ void matmul(int n, const float* a, const float* b, float* c) {
  __shared__ float rows[TILE][TILE], columns[TILE][TILE];
  int x = threadIdx.x, y = threadIdx.y;
  int row = blockIdx.y * TILE + y, column = blockIdx.x * TILE + x;
  float sum = 0;
  for (int start = 0; start < n; start += TILE) {
    rows[y][x] = a[row * n + start + x];
    columns[y][x] = b[(start + y) * n + column];
    __syncthreads();
    for (int k = 0; k < TILE; k++) sum += rows[y][k] * columns[k][x];
    __syncthreads();
  }
  c[row * n + column] = sum;
}

// Counts the threads into 256 bins, so its array is the same for any grid.
extern "C" __global__ void count(int n, int* bins) {
  __shared__ int own[256];
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  own[threadIdx.x] = 0;
  __syncthreads();
  if (i < n) atomicAdd(&own[i * 2654435761u >> 24], 1);
  __syncthreads();
  atomicAdd(&bins[threadIdx.x], own[threadIdx.x]);
}

extern "C" __global__ void saxpy(int n, float a, const float* x, float* y) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) y[i] = a * x[i] + y[i];
}

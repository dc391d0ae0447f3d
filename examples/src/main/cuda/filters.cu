// Each block of TILE by ROWS threads makes one tile of the result, from a copy of that tile and its
// border in shared memory. Beyond the picture, its outermost pixels repeat.
constexpr int TILE = 32;
constexpr int ROWS = 8;

// Tiles are numbered in rows along a grid of one dimension, which has no practical limit.
__device__ int2 tileOrigin(int width) {
  int across = (width + TILE - 1) / TILE;
  return make_int2(blockIdx.x % across * TILE, blockIdx.x / across * TILE);
}

template <int BORDER, typename Pixel, typename Convert>
__device__ void loadTile(int (*tile)[TILE + 2 * BORDER], int2 origin, int width, int height,
                         const Pixel* pixels, Convert convert) {
  constexpr int SIDE = TILE + 2 * BORDER;
#pragma unroll 1
  for (unsigned i = threadIdx.y * TILE + threadIdx.x; i < SIDE * SIDE; i += TILE * ROWS) {
    int x = min(max(origin.x + int(i % SIDE) - BORDER, 0), width - 1);
    int y = min(max(origin.y + int(i / SIDE) - BORDER, 0), height - 1);
    tile[i / SIDE][i % SIDE] = convert(pixels[y * width + x]);
  }
  __syncthreads();
}

// Luma over a middle grey, against which both dark and light shapes show.
__device__ int brightness(unsigned argb) {
  unsigned alpha = argb >> 24;
  unsigned luma = (77 * (argb >> 16 & 255) + 150 * (argb >> 8 & 255) + 29 * (argb & 255)) >> 8;
  return (luma * alpha + 128 * (255 - alpha)) / 255;
}

__device__ int binomial(int a, int b, int c, int d, int e) {
  return a + 4 * b + 6 * c + 4 * d + e;
}

// Blurs a picture's brightness over 5 by 5 pixels. The result is in sixteenths of a grey level.
extern "C" __global__ void blur(int width, int height, const unsigned* argb, short* blurred) {
  __shared__ int tile[TILE + 4][TILE + 4];
  __shared__ int rows[TILE + 4][TILE];
  int2 origin = tileOrigin(width);
  loadTile<2>(tile, origin, width, height, argb, brightness);

  int x = threadIdx.x;
  for (int y = threadIdx.y; y < TILE + 4; y += ROWS) {
    const int* row = &tile[y][x];
    rows[y][x] = binomial(row[0], row[1], row[2], row[3], row[4]);
  }
  __syncthreads();

  if (origin.x + x >= width) return;
  for (int y = threadIdx.y; y < TILE && origin.y + y < height; y += ROWS) {
    int sum = binomial(rows[y][x], rows[y + 1][x], rows[y + 2][x], rows[y + 3][x], rows[y + 4][x]);
    blurred[(origin.y + y) * width + origin.x + x] = (sum + 8) >> 4;
  }
}

// Gives the length of the Sobel gradient of what blur made, in grey levels up to 255.
extern "C" __global__ void sobel(int width, int height, const short* blurred, unsigned char* edges) {
  __shared__ int tile[TILE + 2][TILE + 2];
  int2 origin = tileOrigin(width);
  loadTile<1>(tile, origin, width, height, blurred, [](short value) { return value; });

  int x = threadIdx.x;
  if (origin.x + x >= width) return;
  for (int y = threadIdx.y; y < TILE && origin.y + y < height; y += ROWS) {
    const int *up = &tile[y][x], *level = &tile[y + 1][x], *down = &tile[y + 2][x];
    int dx = up[2] - up[0] + 2 * (level[2] - level[0]) + down[2] - down[0];
    int dy = down[0] - up[0] + 2 * (down[1] - up[1]) + down[2] - up[2];
    int length = int(sqrtf(float(dx * dx + dy * dy))) >> 4;
    edges[(origin.y + y) * width + origin.x + x] = min(length, 255);
  }
}

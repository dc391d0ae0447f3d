#include <cuda.h>

constexpr int ROOM = 4096;

// Copies the tile at some coordinates to shared memory, and that to out.
__device__ void copyTile(const CUtensorMap* map, int rank, const int* at, int bytes, char* out) {
  __shared__ alignas(1024) char room[ROOM];
  __shared__ unsigned long long landed;
  unsigned to = __cvta_generic_to_shared(room), barrier = __cvta_generic_to_shared(&landed);
  asm volatile("mbarrier.init.shared.b64 [%0], 1; fence.proxy.async;"
               "mbarrier.arrive.expect_tx.shared.b64 _, [%0], %1;" ::"r"(barrier), "r"(bytes) : "memory");
#define LOAD(RANK, COORDINATES)                                                                    \
  if (rank == RANK)                                                                                \
    asm volatile("cp.async.bulk.tensor." #RANK "d.shared::cluster.global.mbarrier::complete_tx::bytes" \
                 " [%0], [%1, {" COORDINATES "}], [%2];" ::"r"(to), "l"(map), "r"(barrier),        \
                 "r"(at[0]), "r"(at[1]), "r"(at[2]), "r"(at[3]), "r"(at[4]) : "memory");
  LOAD(1, "%3")
  LOAD(2, "%3, %4")
  LOAD(3, "%3, %4, %5")
  LOAD(4, "%3, %4, %5, %6")
  LOAD(5, "%3, %4, %5, %6, %7")
  int hasLanded = 0;
#pragma unroll 1
  for (int round = 0; round < 10000 && !hasLanded; round++) {
    asm volatile("{ .reg .pred p; mbarrier.try_wait.parity.shared.b64 p, [%1], 0; selp.b32 %0, 1, 0, p; }"
                 : "=r"(hasLanded) : "r"(barrier) : "memory");
  }
#pragma unroll 1
  for (int i = 0; i < bytes && hasLanded; i++) out[i] = room[i];
}

extern "C" __global__ void loadTile(const __grid_constant__ CUtensorMap map, int rank, const int* at,
                                    int bytes, char* out) {
  copyTile(&map, rank, at, bytes, out);
}

extern "C" __global__ void loadStoredTile(const CUtensorMap* map, int rank, const int* at, int bytes, char* out) {
  asm volatile("fence.proxy.tensormap::generic.acquire.sys [%0], 128;" ::"l"(map) : "memory");
  copyTile(map, rank, at, bytes, out);
}

// Kernels whose results are compared with a GPU's. Those that take (in, out) run as 8 blocks of 64 threads.
#include <cuda/barrier>

#include "hopper.cuh"

constexpr int ROOM = 4096;

#define EACH_RANK(COPY) \
  COPY(1, "%3") COPY(2, "%3, %4") COPY(3, "%3, %4, %5") COPY(4, "%3, %4, %5, %6") COPY(5, "%3, %4, %5, %6, %7")
#define COORDINATES "r"(x[0]), "r"(x[1]), "r"(x[2]), "r"(x[3]), "r"(x[4])

// Loads a tile over the array's words, and gives all of them back.
extern "C" __global__ void tile_load(const __grid_constant__ CUtensorMap map, int dimensions, const int* x,
                                     int offset, int bytes, int* words) {
  __shared__ alignas(1024) int room[ROOM];
  __shared__ Barrier landed;
  for (int i = T; i < ROOM; i += blockDim.x) room[i] = words[i];
  fence_proxy();
  init(landed, 1);
#define LOAD(RANK, AT)                                                                                    \
  if (dimensions == RANK)                                                                                 \
    ASM("cp.async.bulk.prefetch.tensor." #RANK "d.L2.global [%1, {" AT "}];"                              \
        "cp.async.bulk.tensor." #RANK "d.shared::cta.global.tile.mbarrier::complete_tx::bytes [%0], [%1, {" AT "}], [%2];" \
        ::"r"(at(room) + offset), "l"(&map), "r"(at(&landed)), COORDINATES);
  if (T == 0) {
    ASM("prefetch.tensormap [%0];" ::"l"(&map));
    expect(landed, bytes);
    EACH_RANK(LOAD)
  }
  await(landed, 0);
  for (int i = T; i < ROOM; i += blockDim.x) words[i] = room[i];
}

// Operation 0 stores, and the others reduce, in two dimensions.
extern "C" __global__ void tile_store(const __grid_constant__ CUtensorMap map, int dimensions, const int* x,
                                      int offset, int operation, const int* words) {
  __shared__ alignas(1024) int room[ROOM];
  for (int i = T; i < ROOM; i += blockDim.x) room[i] = words[i];
  fence_proxy();
  __syncthreads();
  if (T != 0) return;
#define OPERANDS ::"r"(at(room) + offset), "l"(&map), "n"(0), COORDINATES
#define STORE(RANK, AT)                       \
  if (dimensions == RANK && operation == 0) \
    ASM("cp.async.bulk.tensor." #RANK "d.global.shared::cta.bulk_group [%1, {" AT "}], [%0];" OPERANDS);
#define REDUCE(NUMBER, NAME) \
  if (operation == NUMBER)   \
    ASM("cp.reduce.async.bulk.tensor.2d.global.shared::cta." NAME ".bulk_group [%1, {%3, %4}], [%0];" OPERANDS);
  EACH_RANK(STORE)
  REDUCE(1, "add") REDUCE(2, "min") REDUCE(3, "max") REDUCE(4, "and")
  REDUCE(5, "or") REDUCE(6, "xor") REDUCE(7, "inc") REDUCE(8, "dec")
  await_stores();
}

#define KERNEL(name, ...) extern "C" __global__ void __cluster_dims__(__VA_ARGS__) name(const int* in, int* out)
#define BLOCK (blockIdx.x + 2 * blockIdx.y + 4 * blockIdx.z)
#define MINE (BLOCK * 64 + T)

KERNEL(cluster_registers, 1, 2, 2) {
  if (T != 0) return;
  int* next = out + BLOCK * 32;
#define SPECIAL(NAME) asm("mov.u32 %0, %%" NAME ";" : "=r"(*next++));
#define SPECIALS(NAME) SPECIAL(NAME ".x") SPECIAL(NAME ".y") SPECIAL(NAME ".z")
  SPECIALS("clusterid") SPECIALS("nclusterid") SPECIALS("cluster_ctaid") SPECIALS("cluster_nctaid")
  SPECIAL("cluster_ctarank") SPECIAL("cluster_nctarank")
  *next++ = __clusterDimIsSpecified();
  __shared__ int word;
  *next++ = cooperative_groups::this_cluster().query_shared_rank(peer(&word, 3 - rank()));
  *next++ = __isShared(&word) + 2 * __isClusterShared(peer(&word, 1));
}

KERNEL(distributed_memory, 2, 2, 1) {
  __shared__ int values[64], bins[16];
  if (T < 16) bins[T] = 0;
  sync_cluster();
  peer(values, (rank() + 1) % 4)[T] = in[MINE];
  atomicAdd(peer(bins, in[MINE] & 3) + (in[MINE] >> 2 & 15), T);
  sync_cluster();
  int far;
  ASM("ld.shared::cluster.u32 %0, [%1];" : "=r"(far) : "r"(in_peer(values + 63 - T, T % 4)));
  out[MINE] = far + bins[T % 16];
  sync_cluster();
}

KERNEL(counted_stores, 2, 1, 1) {
  __shared__ alignas(16) int values[256], sums[4];
  __shared__ Barrier landed;
  if (T < 4) sums[T] = T;
  init(landed, 1);
  sync_cluster();
  if (T == 0) expect(landed, 64 * 20);
  unsigned other = rank() ^ 1;
  ASM("st.async.weak.shared::cluster.mbarrier::complete_tx::bytes.v4.b32 [%0], {%2, %3, %3, %2}, [%1];"
      ::"r"(in_peer(values + 4 * T, other)), "r"(in_peer(&landed, other)), "r"(in[MINE]), "r"(T));
  ASM("red.async.relaxed.cluster.shared::cluster.mbarrier::complete_tx::bytes.add.u32 [%0], %2, [%1];"
      ::"r"(in_peer(sums + T % 4, other)), "r"(in_peer(&landed, other)), "r"(in[MINE]));
  await(landed, 0);
  out[MINE] = values[T] + 3 * values[255 - T] + sums[T % 4];
  sync_cluster();
}

KERNEL(copies_between_blocks, 2, 1, 1) {
  __shared__ alignas(16) int own[64], copied[64], reduced[64];
  __shared__ Barrier landed;
  own[T] = in[MINE];
  reduced[T] = in[MINE + 512];
  fence_proxy();
  init(landed, 1);
  sync_cluster();
  if (T == 0) {
    expect(landed, 512);
    unsigned other = rank() ^ 1;
    ASM("cp.async.bulk.shared::cluster.shared::cta.mbarrier::complete_tx::bytes [%0], [%2], 256, [%3];"
        "cp.reduce.async.bulk.shared::cluster.shared::cta.mbarrier::complete_tx::bytes.min.s32 [%1], [%2], 256, [%3];"
        ::"r"(in_peer(copied, other)), "r"(in_peer(reduced, other)), "r"(at(own)), "r"(in_peer(&landed, other)));
  }
  await(landed, 0);
  out[MINE] = copied[T] + 3 * reduced[T];
  sync_cluster();
}

KERNEL(multicasts, 2, 2, 1) {
  __shared__ alignas(16) int values[64];
  __shared__ Barrier landed;
  values[T] = T;
  fence_proxy();
  init(landed, 1);
  sync_cluster();
  if (T == 0) {
    expect(landed, rank() == 1 ? 128 : 256);
    ASM("cp.async.bulk.prefetch.L2.global [%0], 128;" ::"l"(in));
    if (rank() < 2) multicast(values + 32 * rank(), in + 64 * BLOCK, 128, landed, rank() == 0 ? 0b1111 : 0b1101);
  }
  await(landed, 0);
  out[MINE] = values[T];
  sync_cluster();
}

KERNEL(bulk_reductions, 1, 1, 1) {
  __shared__ alignas(16) int values[64];
  values[T] = in[MINE];
  for (int part = 0; part < 3; part++) out[part * 512 + MINE] = in[(part + 1) * 512 + MINE];
  fence_proxy();
  __syncthreads();
  if (T != 0) return;
#define BULK(NUMBER, HOW)                                                          \
  if (BLOCK == NUMBER % 8)                                                         \
    ASM("cp.reduce.async.bulk.global.shared::cta.bulk_group." HOW " [%0], [%1], 256;" \
        ::"l"(out + 64 * NUMBER), "r"(at(values)));
  BULK(0, "add.noftz.f16") BULK(1, "add.noftz.bf16") BULK(2, "add.f32") BULK(3, "add.f64") BULK(4, "add.u32")
  BULK(5, "add.s32") BULK(6, "add.u64") BULK(7, "min.f16") BULK(8, "max.bf16") BULK(9, "min.u32")
  BULK(10, "max.s32") BULK(11, "min.s64") BULK(12, "max.u64") BULK(13, "inc.u32") BULK(14, "dec.u32")
  BULK(15, "and.b32") BULK(16, "or.b64") BULK(17, "xor.b32") BULK(18, "max.f16") BULK(19, "min.bf16")
  await_stores();
}

__device__ CUtensorMap built[8];

KERNEL(maps_built_by_a_kernel, 1, 1, 1) {
  __shared__ alignas(1024) int tile[64];
  __shared__ Barrier landed;
  init(landed, 1);
  if (T < 32) build_map(built + BLOCK, in, 17 + BLOCK, 5 + BLOCK / 2, BLOCK % 2);
  if (T == 0) {
    acquire_map(built + BLOCK);
    expect(landed, 256);
    load_tile(tile, built + BLOCK, 8, 3, landed);
  }
  await(landed, 0);
  out[MINE] = tile[T];
}

KERNEL(library_copy, 1, 1, 1) {
  __shared__ alignas(16) int values[64];
#pragma nv_diag_suppress static_var_with_dynamic_init
  __shared__ cuda::barrier<cuda::thread_scope_block> landed;
  if (T == 0) init(&landed, 64);
  __syncthreads();
  cuda::memcpy_async(cooperative_groups::this_thread_block(), values, in + 64 * BLOCK, cuda::aligned_size_t<16>(256), landed);
  landed.arrive_and_wait();
  out[MINE] = values[63 - T];
}

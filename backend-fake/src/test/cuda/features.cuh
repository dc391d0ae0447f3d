// Correct kernels, one for each thing that the machine must get right. Each reads 4096 random
// words and writes up to 4096, whose values do not depend on the order in which threads run.
#include <cstdlib>

#define KERNEL(name) extern "C" __global__ void name(const unsigned* in, unsigned* out)
#define T threadIdx.x
#define I (blockIdx.x * blockDim.x + threadIdx.x)

// Every wait is bounded, so that a mistake cannot hang a GPU.
#define SPIN_UNTIL(condition) for (int spins = 0; !(condition) && spins < 1 << 20; spins++)

__device__ __noinline__ unsigned fibonacci(unsigned n) {
  return n < 2 ? n : fibonacci(n - 1) + fibonacci(n - 2);
}
__device__ __noinline__ unsigned odd_steps(unsigned n);
__device__ __noinline__ unsigned even_steps(unsigned n) {
  volatile unsigned kept[3] = {n, n * 3, n * 5};
  return n == 0 ? 1 : odd_steps(n - 1) * 7 + kept[n % 3];
}
__device__ __noinline__ unsigned odd_steps(unsigned n) { return n == 0 ? 2 : even_steps(n - 1) ^ n; }

KERNEL(recursion) { out[I] = fibonacci(in[I] % 8) + even_steps(in[I + 1] % 7); }

__device__ unsigned twice(unsigned x) { return 2 * x; }
__device__ unsigned square(unsigned x) { return x * x; }
__device__ unsigned (*const steps[3])(unsigned) = {twice, square, twice};

struct Shape {
  __device__ virtual unsigned area() const = 0;
};
struct Square : Shape {
  unsigned side;
  __device__ explicit Square(unsigned side) : side(side) {}
  __device__ unsigned area() const override { return side * side; }
};
struct Strip : Shape {
  __device__ unsigned area() const override { return 11; }
};

KERNEL(function_pointers) {
  Square box(in[I] % 100);
  Strip strip;
  const Shape* shapes[] = {&box, &strip};
  out[I] = steps[in[I] % 3](in[I + 1]) + shapes[in[I + 2] % 2]->area();
}

struct Padded {
  char tag;
  double value;
  short rest[3];
};
__device__ __noinline__ Padded mixed(Padded p, unsigned k) {
  p.value += p.rest[k % 3];
  p.tag ^= k;
  return p;
}

KERNEL(structs_by_value) {
  __shared__ Padded passed[64];
  Padded p;
  p.tag = in[I];
  p.value = in[I + 1] % 1000;
  for (int i = 0; i < 3; i++) p.rest[i] = in[I + i] % 500;
  passed[T] = mixed(p, in[I + 3]);
  __syncthreads();
  p = passed[63 - T];
  out[I] = p.tag + (unsigned)p.value;
}

__constant__ short primes[2][3] = {{2, 3, 5}, {7, -11}};
__device__ double halves[] = {0.5, 1.5, 2.5};
__device__ const char* words[] = {"warp", "jar"};
__device__ double* second_half = &halves[1];

KERNEL(initialized_variables) {
  out[I] = primes[T % 2][T % 3] + 2 * second_half[T % 2] + words[T % 2][T % 4];
}

__device__ __noinline__ unsigned through_any_pointer(unsigned* p) {
  *p += 1;
  return *p + 2 * __isShared(p) + 4 * __isLocal(p) + 8 * __isGlobal(p);
}

KERNEL(generic_addresses) {
  extern __shared__ unsigned tile[];
  unsigned own = in[I];
  tile[T] = out[I] = own;
  unsigned* places[] = {&own, &tile[T], &out[I]};
  out[I + 1024] = through_any_pointer(places[in[I] % 3]);
}

KERNEL(tangled_branches) {
  unsigned x = in[I], sum = 0;
  for (unsigned i = 0; i < in[I + 1] % 9; i++) {
    switch ((x >> i) % 7) {
      case 0: sum += 3; continue;
      case 1: sum *= 5;
      case 2: sum ^= i; break;
      case 3: goto done;
      case 4: for (unsigned j = 0; j < x % 4; j++) sum += in[j + i]; break;
      default: sum--;
    }
    x = x * 3 + sum;
  }
done:
  __syncwarp();
  out[I] = sum + __shfl_xor_sync(~0u, x, 5);
}

KERNEL(collectives_in_both_branches) {
  unsigned x = in[I];
  if (x % 2) {
    x = __shfl_sync(~0u, x * 3, T + 1) + in[T];
  } else {
    x = __shfl_sync(~0u, x + 1, T + 2) ^ 9;
  }
  unsigned peers = __match_any_sync(~0u, x % 4);
  out[I] = x + __ballot_sync(peers, x & 8) + __reduce_max_sync(peers, x);
}

KERNEL(reducing_barriers) {
  if (T >= 100) return;
  unsigned count = __syncthreads_count(in[I] % 2);
  out[I] = count + 1000 * !!__syncthreads_and(in[I] != 0) + 2000 * !!__syncthreads_or(in[I] < 3);
}

KERNEL(named_barriers) {
  __shared__ unsigned box[32];
  if (T >= 64) return;
  for (int round = 0; round < 4; round++) {
    if (T < 32) {
      box[T] = in[round * 32 + T];
      asm volatile("bar.arrive 1, 64;" ::: "memory");
      asm volatile("bar.sync 2, 64;" ::: "memory");
    } else {
      asm volatile("bar.sync 1, 64;" ::: "memory");
      out[I] += box[63 - T];
      asm volatile("bar.arrive 2, 64;" ::: "memory");
    }
  }
}

KERNEL(spin_lock) {
  SPIN_UNTIL(atomicCAS(&out[0], 0, 1) == 0) {}
  __threadfence();
  out[1] += in[I];
  __threadfence();
  atomicExch(&out[0], 0);
}

KERNEL(chain_of_blocks) {
  volatile unsigned* turn = out;
  if (T == 0) SPIN_UNTIL(*turn == gridDim.x - 1 - blockIdx.x) {}
  __syncthreads();
  __threadfence();
  out[1 + T] = out[1 + T] * 31 + in[I];
  __threadfence();
  __syncthreads();
  if (T == 0) *turn = *turn + 1;
}

KERNEL(last_block_sums) {
  __shared__ bool is_last;
  out[2 + I] = in[I] * 3;
  __syncthreads();
  if (T == 0) {
    __threadfence();
    is_last = atomicAdd(&out[0], 1) == gridDim.x - 1;
  }
  __syncthreads();
  if (!is_last) return;
  for (unsigned i = T; i < gridDim.x * blockDim.x; i += blockDim.x) atomicAdd(&out[1], out[2 + i]);
  if (T == 0) out[0] = 0;
}

KERNEL(compare_and_swap_loop) {
  unsigned seen = out[I % 3];
  for (int tries = 0; tries < 1 << 20; tries++) {
    unsigned found = atomicCAS(&out[I % 3], seen, seen * (in[I] | 1) + (in[I] | 1) - 1);
    if (found == seen) break;
    seen = found;
  }
  if (in[I] > out[3]) atomicMax(&out[3], in[I]);
}

KERNEL(same_value_writes) {
  __shared__ unsigned found;
  found = 7;
  out[1 + I] = found;
  if (in[I] % 2) out[0] = 1;
}

KERNEL(discarded_reads) {
  __shared__ unsigned part[64];
  if (T < 40) part[T] = in[I];
  __syncthreads();
  unsigned value = static_cast<volatile unsigned*>(part)[63 - T] + 1;
  out[I] = 63 - T < 40 ? value : 0;
}

KERNEL(device_heap) {
  unsigned count = 1 + in[I] % 5;
  unsigned* list = new unsigned[count];
  for (unsigned i = 0; i < count; i++) list[i] = in[I + i];
  out[I] = list[in[I + 9] % count] + (malloc(1 << 30) == nullptr);
  delete[] list;
}

KERNEL(special_registers) {
  unsigned lane, below, shared;
  asm("mov.u32 %0, %%laneid;" : "=r"(lane));
  asm("mov.u32 %0, %%lanemask_le;" : "=r"(below));
  asm("mov.u32 %0, %%dynamic_smem_size;" : "=r"(shared));
  unsigned thread = (threadIdx.z * blockDim.y + threadIdx.y) * blockDim.x + T;
  unsigned block = (blockIdx.z * gridDim.y + blockIdx.y) * gridDim.x + blockIdx.x;
  out[block * 64 + thread] = below + lane * 3 + shared + warpSize + blockDim.z * gridDim.z;
}

KERNEL(async_copies) {
  __shared__ __align__(16) unsigned stages[2][256];
  for (int stage = 0; stage < 2; stage++) {
    unsigned to = __cvta_generic_to_shared(&stages[stage][4 * T]);
    asm volatile("cp.async.cg.shared.global [%0], [%1], 16, %2;"
                 ::"r"(to), "l"(in + 256 * stage + 4 * T), "r"(T % 17) : "memory");
    asm volatile("cp.async.commit_group;" ::: "memory");
  }
  asm volatile("cp.async.wait_group 1;" ::: "memory");
  __syncthreads();
  unsigned first = stages[0][255 - 3 * T];
  asm volatile("cp.async.wait_group 0;" ::: "memory");
  __syncthreads();
  out[I] = first + stages[1][255 - 2 * T];
}

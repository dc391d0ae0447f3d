// One warp makes one access, at offsets of the caller's choice. A lane with a negative one sits out.
struct Offsets {
  int of[32];
};

__shared__ __align__(128) char room[16384];

#define KERNEL(name, base, instruction)                                                        \
  extern "C" __global__ void name(const __grid_constant__ Offsets offsets, char* data) {       \
    int offset = offsets.of[threadIdx.x];                                                      \
    if (offset < 0) return;                                                                    \
    asm volatile("{ .reg .b32 a, b, c, d; mov.b32 a, 1; mov.b32 b, 2; mov.b32 c, 3; mov.b32 d, 4;" \
                 instruction "; }" ::"l"(base + offset) : "memory");                           \
  }

#define IN_SHARED __cvta_generic_to_shared(room)
#define IN_GLOBAL __cvta_generic_to_global(data)
#define WIDTH(bytes, type, registers)                                                  \
  KERNEL(load_shared_##bytes, IN_SHARED, "ld.volatile.shared" type " " registers ", [%0]")  \
  KERNEL(store_shared_##bytes, IN_SHARED, "st.volatile.shared" type " [%0], " registers)    \
  KERNEL(load_global_##bytes, IN_GLOBAL, "ld.volatile.global" type " " registers ", [%0]")  \
  KERNEL(store_global_##bytes, IN_GLOBAL, "st.volatile.global" type " [%0], " registers)

WIDTH(1, ".u8", "a")
WIDTH(4, ".u32", "a")
WIDTH(8, ".v2.u32", "{a, b}")
WIDTH(16, ".v4.u32", "{a, b, c, d}")

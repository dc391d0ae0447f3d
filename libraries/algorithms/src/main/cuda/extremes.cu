// The least element in an order, and the first position that has it.
#include "order.cuh"
#include "reduce.cuh"

template <class Bits>
struct Least {
  using In = Bits;
  using Out = Bits;
  struct Sum {
    Word code, position;
  };
  static constexpr bool EXACT = true;

  Order<Bits> order;
  Bits greatest;

  // That is an infinity for floats, since NaNs come first.
  __device__ explicit Least(int traits) : order(traits), greatest(~Bits(0)) {}

  __device__ Sum identity() const { return {greatest, ~0ull}; }
  __device__ Sum load(In element, long long at) const { return {order.encode(element), Word(at)}; }
  __device__ Out result(Sum sum) const { return order.decode(sum.code); }

  __device__ Sum operator()(Sum a, Sum b) const {
    return Bits(b.code) < Bits(a.code) || (Bits(b.code) == Bits(a.code) && b.position < a.position) ? b : a;
  }

  __device__ void store(const Scan& job, Out* out, long long at, Sum sum, long long start) const {
    if (out) out[at] = result(sum);
    if (job.positions) writeIndex(job.positions, job.traits & LONG_POSITIONS, at, sum.position - start);
  }
};

#define KERNELS(BITS, Bits)                          \
  MONOID_KERNEL(reduce##BITS, reduceAll, Least<Bits>) \
  MONOID_KERNEL(segments##BITS, scanSegments, Least<Bits>)

KERNELS(16, unsigned short)
KERNELS(32, unsigned)
KERNELS(64, Word)

// Every type of key as an unsigned integer that sorts the same way.
#pragma once

#include <warpjar/algorithms/scan.cuh>

using namespace warpjar::detail;

/** A one-to-one code, so a key comes back with all its bits. -0 is below 0, and NaNs are at one end. */
template <class Bits>
class Order {
  static constexpr Bits SIGN = Bits(1) << (8 * sizeof(Bits) - 1);

  Bits flipsAll, flipsNegative, turn, reverses;

 public:
  __device__ explicit Order(int traits) {
    int fractionBits = sizeof(Bits) == 8 ? 52 : sizeof(Bits) == 4 ? 23 : traits & BFLOAT ? 7 : 10;
    Bits nansOfOneSign = traits & FLOATING ? (Bits(1) << fractionBits) - 1 : 0;
    flipsAll = traits & (SIGNED | FLOATING) ? SIGN : 0;
    flipsNegative = traits & FLOATING ? SIGN - 1 : 0;
    // The NaNs lie at both ends. Wrapping around brings them together.
    turn = traits & NAN_FIRST ? nansOfOneSign : -nansOfOneSign;
    reverses = traits & REVERSED ? Bits(~Bits(0)) : 0;
  }

  __device__ Bits encode(Bits key) const {
    return Bits((key ^ flipsAll ^ (key & SIGN ? flipsNegative : 0)) + turn) ^ reverses;
  }

  __device__ Bits decode(Bits code) const {
    Bits flipped = Bits((code ^ reverses) - turn) ^ flipsAll;
    return flipped ^ (flipped & SIGN ? flipsNegative : 0);
  }
};

// Kernels that cost a process its GPU. Only rules that have a JVM of their own launch them.
#include <cassert>

extern "C" __global__ void store(unsigned long long address) { *reinterpret_cast<int*>(address) = 1; }

extern "C" __global__ void giveUp() { __trap(); }

extern "C" __global__ void expectPositive(int value) { assert(value > 0); }

// The same kernels, which the build compiles with -G.
#include "returns.cuh"

// A module of its own, since it loads only where the driver supplies cudaGraphSetConditional.

// Counts a round, and asks for another until the count is a multiple of five.
extern "C" __global__ void countRound(unsigned long long condition, int* rounds) {
  cudaGraphSetConditional(condition, ++*rounds % 5 != 0);
}

// Makes this round the last.
extern "C" __global__ void stop(unsigned long long condition) { cudaGraphSetConditional(condition, 0); }

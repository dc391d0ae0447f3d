struct Link {
  int* to;
};

__device__ int calls;

// Adds 1 to all that it can reach, after some idle steps.
template <int STEPS>
__global__ void bump(int* given, const Link* link) {
  volatile int idle = 0;
  for (int i = 0; i < STEPS; i++) idle = idle + 1;
  if (threadIdx.x == 0) *given += 1, *link->to += 1, calls += 1;
}
template __global__ void bump<0>(int*, const Link*);
template __global__ void bump<20000>(int*, const Link*);

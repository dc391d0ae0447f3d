// The loop of smoothing.cu, by hand, in each of the ways that CUDA offers.
#include <cooperative_groups.h>

#include <algorithm>

#include "bench.h"

namespace {

__device__ void relax(int n, const float* from, float* to) {
  for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += gridDim.x * blockDim.x) {
    to[i] = (from[max(i - 1, 0)] + from[i] + from[min(i + 1, n - 1)]) / 3;
  }
}

__global__ void phase(int n, const float* from, float* to, int* left) {
  relax(n, from, to);
  if (left && blockIdx.x == 0 && threadIdx.x == 0) --*left;
}

__global__ void decide(cudaGraphConditionalHandle condition, const int* left) {
  cudaGraphSetConditional(condition, *left > 0);
}

__global__ void fused(int n, float* a, float* b, volatile int* left) {
  auto grid = cooperative_groups::this_grid();
  do {
    relax(n, a, b);
    grid.sync();
    relax(n, b, a);
    if (blockIdx.x == 0 && threadIdx.x == 0) *left = *left - 1;
    grid.sync();
  } while (*left > 0);
}

struct Shape {
  int blocks, threads;
};

int n;
float *a, *b;
int *left, *seen;
cudaStream_t stream;
cudaGraphExec_t loop;
Shape usual, tuned;

// A thread for each element, up to this many blocks on each multiprocessor or as many as fit.
Shape shape(int threads, int most_each) {
  int multiprocessors, fit;
  CHECK(cudaDeviceGetAttribute(&multiprocessors, cudaDevAttrMultiProcessorCount, 0));
  CHECK(cudaOccupancyMaxActiveBlocksPerMultiprocessor(&fit, fused, threads, 0));
  return {std::min((n + threads - 1) / threads, multiprocessors * std::min(fit, most_each)), threads};
}

void queue_round() {
  phase<<<usual.blocks, usual.threads, 0, stream>>>(n, a, b, nullptr);
  phase<<<usual.blocks, usual.threads, 0, stream>>>(n, b, a, left);
}

void build_loop() {
  cudaGraph_t graph;
  cudaGraphNode_t node;
  cudaGraphNodeParams params = {cudaGraphNodeTypeConditional};
  params.conditional.type = cudaGraphCondTypeWhile;
  params.conditional.size = 1;
  CHECK(cudaGraphCreate(&graph, 0));
  CHECK(cudaGraphConditionalHandleCreate(&params.conditional.handle, graph, 1,
                                         cudaGraphCondAssignDefault));
#if CUDART_VERSION >= 13000
  CHECK(cudaGraphAddNode(&node, graph, nullptr, nullptr, 0, &params));
#else
  CHECK(cudaGraphAddNode(&node, graph, nullptr, 0, &params));
#endif
  CHECK(cudaStreamBeginCaptureToGraph(stream, params.conditional.phGraph_out[0], nullptr, nullptr,
                                      0, cudaStreamCaptureModeRelaxed));
  queue_round();
  decide<<<1, 1, 0, stream>>>(params.conditional.handle, left);
  CHECK(cudaStreamEndCapture(stream, nullptr));
  if (loop) CHECK(cudaGraphExecDestroy(loop));
  CHECK(cudaGraphInstantiate(&loop, graph, 0));
  CHECK(cudaGraphDestroy(graph));
}

long cooperate(Shape grid) {
  void* arguments[] = {&n, &a, &b, &left};
  return time_loop(1, stream, [&] {
    CHECK(cudaLaunchCooperativeKernel(reinterpret_cast<void*>(fused), grid.blocks, grid.threads,
                                      arguments, 0, stream));
  });
}

}  // namespace

// The caller sets *rounds_left before each call below.
EXPORT prepare(long length, float* first, float* second, int* rounds_left) {
  InContext context;
  n = length, a = first, b = second, left = rounds_left;
  if (!stream) {
    CHECK(cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking));
    CHECK(cudaMallocHost(&seen, sizeof(int)));
  }
  usual = shape(256, 32);
  build_loop();
  return 0;
}

// Tries each grid with this many rounds, and keeps the quickest.
EXPORT tune(long rounds) {
  InContext context;
  long best = 0;
  for (int threads : {256, 512, 1024}) {
    for (int each = 1; each * threads <= 2048; each *= 2) {
      CHECK(cuMemsetD32Async(reinterpret_cast<CUdeviceptr>(left), rounds, 1, stream));
      long time = cooperate(shape(threads, each));
      if (!best || time < best) best = time, tuned = shape(threads, each);
    }
  }
  return 0;
}

EXPORT host_loop() {
  InContext context;
  return time_loop(1, stream, [] {
    do {
      queue_round();
      CHECK(cudaMemcpyAsync(seen, left, sizeof(int), cudaMemcpyDeviceToHost, stream));
      CHECK(cudaStreamSynchronize(stream));
    } while (*seen > 0);
  });
}

EXPORT while_graph() {
  InContext context;
  return time_loop(1, stream, [] { CHECK(cudaGraphLaunch(loop, stream)); });
}

EXPORT cooperative() {
  InContext context;
  return cooperate(usual);
}

EXPORT tuned_cooperative() {
  InContext context;
  return cooperate(tuned);
}

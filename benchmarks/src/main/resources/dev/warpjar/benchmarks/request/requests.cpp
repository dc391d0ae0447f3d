// The request, straight on the driver. Inputs and checks are those of Caller.java.
#include <pthread.h>
#include <string.h>

#include <random>
#include <thread>
#include <vector>

#include "bench.h"

namespace {

constexpr float kFactor = 2;
constexpr unsigned kMask = (1 << 22) - 1;
constexpr int kThreadsPerBlock = 256;

// Every style keeps its arrays, and starts and ends in ordinary host memory.
enum class Style : long {
  kNaive,    // The driver copies from and to that memory.
  kCareful,  // The copies go through the caller's own pinned buffers.
  kMapped,   // The kernel works on those buffers.
};

class Caller {
 public:
  Caller(CUfunction saxpy, CUstream stream, Style style, int n)
      : saxpy(saxpy), stream(stream), style(style), n(n), bytes(n * sizeof(float)),
        serial(std::random_device()()), x(n), y(n), answer(n) {
    if (style != Style::kNaive) {
      CHECK(cuMemHostAlloc(&pinned_x, bytes, CU_MEMHOSTALLOC_DEVICEMAP));
      CHECK(cuMemHostAlloc(&pinned_y, bytes, CU_MEMHOSTALLOC_DEVICEMAP));
    }
    if (style == Style::kMapped) {
      CHECK(cuMemHostGetDevicePointer(&device_x, pinned_x, 0));
      CHECK(cuMemHostGetDevicePointer(&device_y, pinned_y, 0));
    } else {
      CHECK(cuMemAlloc(&device_x, bytes));
      CHECK(cuMemAlloc(&device_y, bytes));
    }
  }

  // Returns the time of the requests, without making their inputs or checking them.
  long send(long requests) {
    long taken = 0;
    while (requests-- > 0) {
      unsigned first = ++serial;
      for (int i = 0; i < n; i++) {
        x[i] = static_cast<int>((first + i) & kMask);
        y[i] = static_cast<int>((3 * first + 5 * i) & kMask);
      }
      long start = nanos();
      serve();
      taken += nanos() - start;
      for (int i = 0; i < n; i++) EXPECT(answer[i] == kFactor * x[i] + y[i]);
    }
    return taken;
  }

 private:
  void serve() {
    if (style == Style::kNaive) {
      copy_and_launch(x.data(), y.data(), answer.data());
      CHECK(cuStreamSynchronize(stream));
      return;
    }
    memcpy(pinned_x, x.data(), bytes);
    memcpy(pinned_y, y.data(), bytes);
    if (style == Style::kCareful) {
      copy_and_launch(pinned_x, pinned_y, pinned_y);
    } else {
      launch();
    }
    CHECK(cuStreamSynchronize(stream));
    memcpy(answer.data(), pinned_y, bytes);
  }

  void copy_and_launch(const void* host_x, const void* host_y, void* result) {
    CHECK(cuMemcpyHtoDAsync(device_x, host_x, bytes, stream));
    CHECK(cuMemcpyHtoDAsync(device_y, host_y, bytes, stream));
    launch();
    CHECK(cuMemcpyDtoHAsync(result, device_y, bytes, stream));
  }

  void launch() {
    float a = kFactor;
    void* arguments[] = {&n, &a, &device_x, &device_y};
    int blocks = (n + kThreadsPerBlock - 1) / kThreadsPerBlock;
    CHECK(cuLaunchKernel(saxpy, blocks, 1, 1, kThreadsPerBlock, 1, 1, 0, stream, arguments, nullptr));
  }

  CUfunction saxpy;
  CUstream stream;
  Style style;
  int n;
  size_t bytes;
  unsigned serial;
  std::vector<float> x, y, answer;
  void *pinned_x = nullptr, *pinned_y = nullptr;
  CUdeviceptr device_x, device_y;
};

using Callers = std::vector<Caller>;

}  // namespace

// Their memory and streams go with the process.
EXPORT new_callers(const char* module_file, Style style, long elements, long count, long streams) {
  InContext context;
  CUmodule module;
  CUfunction saxpy;
  CHECK(cuModuleLoad(&module, module_file));
  CHECK(cuModuleGetFunction(&saxpy, module, "saxpy"));
  std::vector<CUstream> shared(streams);
  for (CUstream& stream : shared) CHECK(cuStreamCreate(&stream, CU_STREAM_NON_BLOCKING));
  Callers* callers = new Callers;
  for (long i = 0; i < count; i++) callers->emplace_back(saxpy, shared[i % streams], style, elements);
  return reinterpret_cast<long>(callers);
}

EXPORT send_alone(long requests, Callers* callers) {
  InContext context;
  return callers->front().send(requests);
}

// Returns the time from when all the threads are ready until the last has its last answer.
EXPORT send_together(long requests, Callers* callers) {
  long count = callers->size();
  EXPECT(requests % count == 0);
  pthread_barrier_t barrier;
  CHECK(pthread_barrier_init(&barrier, nullptr, count + 1));
  std::vector<std::thread> threads;
  for (Caller& caller : *callers) {
    threads.emplace_back([&barrier, &caller, share = requests / count] {
      InContext context;
      pthread_barrier_wait(&barrier);  // Ready.
      pthread_barrier_wait(&barrier);  // The clock runs.
      caller.send(share);
      pthread_barrier_wait(&barrier);
    });
  }
  pthread_barrier_wait(&barrier);
  long start = nanos();
  pthread_barrier_wait(&barrier);
  pthread_barrier_wait(&barrier);
  long taken = nanos() - start;
  for (std::thread& thread : threads) thread.join();
  CHECK(pthread_barrier_destroy(&barrier));
  return taken;
}

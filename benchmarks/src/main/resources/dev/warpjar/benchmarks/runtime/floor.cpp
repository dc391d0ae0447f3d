// Each Work, straight on the driver. A function takes (count, floor, bytes) and returns nanoseconds.
#include <pthread.h>
#include <stdlib.h>
#include <string.h>

#include <algorithm>
#include <vector>

#include "bench.h"

namespace {

struct Lane {
  CUfunction saxpy;
  CUstream stream;
  CUdeviceptr x, y;
  int elements;
  long share, launches;
  pthread_barrier_t* barrier;

  void launch() {
    float a = 1;
    void* arguments[] = {&elements, &a, &x, &y};
    CHECK(cuLaunchKernel(saxpy, 1, 1, 1, elements, 1, 1, 0, stream, arguments, nullptr));
    launches++;
  }

  void wait() { CHECK(cuStreamSynchronize(stream)); }
};

struct Floor {
  Lane* lanes;
  long threads, graph_nodes;
  CUgraphExec graph;
  long capacity;
  CUdeviceptr device;
  void *pageable, *pinned;
  void* copied;  // The host's side of the last race's copies, if it had any.
  long copied_bytes;

  // A turn is preceded by others that are not counted, so this is never in the figures.
  void make_room(long bytes) {
    if (bytes > capacity) {
      if (capacity) CHECK(cuMemFree(device));
      if (pinned) CHECK(cuMemFreeHost(pinned));
      CHECK(cuMemAlloc(&device, bytes));
      pageable = memset(realloc(pageable, bytes), 0x3f, bytes);
      pinned = nullptr;
      capacity = bytes;
    }
    copied = pageable, copied_bytes = bytes;
  }

  void make_pinned_room(long bytes) {
    make_room(bytes);
    if (!pinned) {
      CHECK(cuMemAllocHost(&pinned, capacity));
      memset(pinned, 0x3f, capacity);
    }
    copied = pinned;
  }

  void verify_round_trip() {
    static char pattern = 0;
    char* bytes = static_cast<char*>(memset(copied, pattern = pattern % 100 + 1, copied_bytes));
    CHECK(cuMemcpyHtoD(device, bytes, copied_bytes));
    CHECK(cuMemcpyDtoH(memset(bytes, 0, copied_bytes), device, copied_bytes));
    EXPECT(bytes[0] == pattern && memcmp(bytes, bytes + 1, copied_bytes - 1) == 0);
    copied = nullptr;
  }
};

void* launch_share(void* argument) {
  Lane* lane = static_cast<Lane*>(argument);
  InContext context;
  pthread_barrier_wait(lane->barrier);
  for (long i = 0; i < lane->share; i++) lane->launch();
  lane->wait();
  pthread_barrier_wait(lane->barrier);
  return nullptr;
}

}  // namespace

EXPORT open_floor(const char* module_file, long elements, long threads, long graph_nodes) {
  InContext context;
  CUmodule module;
  CHECK(cuModuleLoad(&module, module_file));
  Floor* floor = new Floor{new Lane[threads](), threads, graph_nodes};
  for (Lane* lane = floor->lanes; lane < floor->lanes + threads; lane++) {
    lane->elements = elements;
    CHECK(cuModuleGetFunction(&lane->saxpy, module, "saxpy"));
    CHECK(cuStreamCreate(&lane->stream, CU_STREAM_NON_BLOCKING));
    CHECK(cuMemAlloc(&lane->x, elements * sizeof(float)));
    CHECK(cuMemAlloc(&lane->y, elements * sizeof(float)));
    CHECK(cuMemsetD32Async(lane->x, 0x3f800000, elements, lane->stream));
    CHECK(cuMemsetD32Async(lane->y, 0, elements, lane->stream));
  }
  return reinterpret_cast<long>(floor);
}

EXPORT verify(Floor* floor) {
  InContext context;
  if (floor->copied) floor->verify_round_trip();
  for (Lane* lane = floor->lanes; lane < floor->lanes + floor->threads; lane++) {
    std::vector<float> sums(lane->elements);
    lane->wait();
    CHECK(cuMemcpyDtoH(sums.data(), lane->y, sums.size() * sizeof(float)));
    // Above 2^24, adding one to a float changes nothing.
    for (float sum : sums) EXPECT(sum == std::min(lane->launches, 1L << 24));
  }
  return 0;
}

EXPORT launch(long count, Floor* floor) {
  InContext context;
  long start = nanos();
  for (long i = 0; i < count; i++) floor->lanes->launch();
  long taken = nanos() - start;
  floor->lanes->wait();
  return taken;
}

EXPORT launch_and_wait(long count, Floor* floor) {
  InContext context;
  long start = nanos();
  for (long i = 0; i < count; i++) {
    floor->lanes->launch();
    floor->lanes->wait();
  }
  return nanos() - start;
}

EXPORT threaded_launch(long count, Floor* floor) {
  pthread_barrier_t barrier;
  pthread_t* threads = new pthread_t[floor->threads];
  CHECK(pthread_barrier_init(&barrier, nullptr, floor->threads + 1));
  for (long i = 0; i < floor->threads; i++) {
    floor->lanes[i].share = count / floor->threads;
    floor->lanes[i].barrier = &barrier;
    CHECK(pthread_create(&threads[i], nullptr, launch_share, &floor->lanes[i]));
  }
  pthread_barrier_wait(&barrier);
  long start = nanos();
  pthread_barrier_wait(&barrier);
  long taken = nanos() - start;
  for (long i = 0; i < floor->threads; i++) CHECK(pthread_join(threads[i], nullptr));
  CHECK(pthread_barrier_destroy(&barrier));
  delete[] threads;
  return taken;
}

EXPORT replay(long count, Floor* floor) {
  InContext context;
  CUstream stream = floor->lanes->stream;
  if (!floor->graph) {
    CUgraph graph;
    CHECK(cuStreamBeginCapture(stream, CU_STREAM_CAPTURE_MODE_THREAD_LOCAL));
    for (long i = 0; i < floor->graph_nodes; i++) floor->lanes->launch();
    CHECK(cuStreamEndCapture(stream, &graph));
    CHECK(cuGraphInstantiateWithFlags(&floor->graph, graph, 0));
    floor->lanes->launches -= floor->graph_nodes;
  }
  floor->lanes->launches += count * floor->graph_nodes;
  return time_loop(count, stream, [&] { CHECK(cuGraphLaunch(floor->graph, stream)); });
}

EXPORT upload(long count, Floor* floor, long bytes) {
  InContext context;
  floor->make_room(bytes);
  return time_loop(count, nullptr, [&] { CHECK(cuMemcpyHtoD(floor->device, floor->pageable, bytes)); });
}

EXPORT download(long count, Floor* floor, long bytes) {
  InContext context;
  floor->make_room(bytes);
  return time_loop(count, nullptr, [&] { CHECK(cuMemcpyDtoH(floor->pageable, floor->device, bytes)); });
}

EXPORT pinned_upload(long count, Floor* floor, long bytes) {
  InContext context;
  floor->make_pinned_room(bytes);
  CUstream stream = floor->lanes->stream;
  return time_loop(count, stream, [&] {
    CHECK(cuMemcpyHtoDAsync(floor->device, floor->pinned, bytes, stream));
  });
}

EXPORT pinned_download(long count, Floor* floor, long bytes) {
  InContext context;
  floor->make_pinned_room(bytes);
  CUstream stream = floor->lanes->stream;
  return time_loop(count, stream, [&] {
    CHECK(cuMemcpyDtoHAsync(floor->pinned, floor->device, bytes, stream));
  });
}

EXPORT allocate(long count, Floor* floor, long bytes) {
  InContext context;
  // Without a threshold the pool gives its memory back at every wait, and maps it again. This is
  // the device's default pool, so JCuda and JavaCPP gain from it too.
  CUdevice device;
  CUmemoryPool pool;
  cuuint64_t keep_all = ~0ULL;
  CHECK(cuCtxGetDevice(&device));
  CHECK(cuDeviceGetDefaultMemPool(&pool, device));
  CHECK(cuMemPoolSetAttribute(pool, CU_MEMPOOL_ATTR_RELEASE_THRESHOLD, &keep_all));
  CUstream stream = floor->lanes->stream;
  return time_loop(count, stream, [&] {
    CUdeviceptr memory;
    CHECK(cuMemAllocAsync(&memory, bytes, stream));
    CHECK(cuMemFreeAsync(memory, stream));
  });
}

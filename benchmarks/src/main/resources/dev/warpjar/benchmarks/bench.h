// What every C++ contender needs.
#pragma once

#include <cuda.h>
#include <stdio.h>
#include <time.h>
#include <unistd.h>

#define EXPORT extern "C" long

// Ends the run unless a call returns zero, which is success in every CUDA library.
#define CHECK(call)                                                               \
  do {                                                                            \
    if (int code = (call)) {                                                      \
      fprintf(stderr, "%s:%d: %s returned %d\n", __FILE__, __LINE__, #call, code); \
      _exit(1);                                                                   \
    }                                                                             \
  } while (0)

// Ends the run unless a result is right.
#define EXPECT(condition)                                                           \
  do {                                                                              \
    if (!(condition)) {                                                             \
      fprintf(stderr, "%s:%d: wrong result: %s\n", __FILE__, __LINE__, #condition); \
      _exit(1);                                                                     \
    }                                                                               \
  } while (0)

inline long nanos() {
  timespec now;
  clock_gettime(CLOCK_MONOTONIC, &now);
  return now.tv_sec * 1000000000L + now.tv_nsec;
}

// Makes the first device's primary context current for a scope.
struct InContext {
  InContext() {
    static const CUcontext context = retain();
    CHECK(cuCtxPushCurrent(context));
  }
  ~InContext() { CHECK(cuCtxPopCurrent(nullptr)); }

 private:
  static CUcontext retain() {
    CUdevice device;
    CUcontext context;
    CHECK(cuInit(0));
    CHECK(cuDeviceGet(&device, 0));
    CHECK(cuDevicePrimaryCtxRetain(&context, device));
    return context;
  }
};

// Times a loop, and the wait for what it queued.
template <class Operation>
long time_loop(long count, CUstream stream, Operation operation) {
  long start = nanos();
  for (long i = 0; i < count; i++) operation();
  CHECK(cuStreamSynchronize(stream));
  return nanos() - start;
}

// Launches the kernels of accesses.cu on many patterns, and prints each kernel's name and offsets.
#include <cuda.h>

#include <cstdio>
#include <cstdlib>
#include <random>
#include <string>

#define CHECK(call) \
  if (call) fprintf(stderr, "%s failed\n", #call), exit(1)

// The element that a lane takes, or -1.
static int element(int pattern, int lane, std::mt19937& random, int& kept) {
  static const int STRIDES[] = {0, 1, 2, 3, 4, 8, 16, 32};
  if (pattern < 8) return lane * STRIDES[pattern];
  if (pattern < 12) return lane >> (pattern - 7);
  if (pattern < 16) return lane % (1 << (pattern - 11));
  if (pattern < 20) return lane / (1 << (pattern - 15)) * 16;
  if (pattern < 24) return lane % (1 << (pattern - 19)) * 16;
  if (pattern < 28) return lane % (1 << (pattern - 23)) ? -1 : lane * 8;
  if (pattern < 31) return lane < 8 * (pattern - 27) ? lane * 2 : -1;
  if (pattern == 31) return (lane & ~2) * 4;
  if (pattern < 36) return lane % 2 ? kept : kept = random() % 64;
  if (pattern < 42) return random() % (pattern - 34) ? -1 : random() % 64;
  return random() % (4 << (pattern - 42));
}

int main(int, char** arguments) {
  CUcontext context;
  CUmodule module;
  CUdeviceptr data;
  CHECK(cuInit(0) || cuDevicePrimaryCtxRetain(&context, 0) || cuCtxSetCurrent(context));
  CHECK(cuModuleLoad(&module, arguments[1]) || cuMemAlloc(&data, 16384));
  std::mt19937 random(1);
  for (std::string kind : {"load_shared_", "store_shared_", "load_global_", "store_global_"}) {
    for (int bytes : {1, 4, 8, 16}) {
      std::string name = kind + std::to_string(bytes);
      CUfunction kernel;
      CHECK(cuModuleGetFunction(&kernel, module, name.c_str()));
      bool isWideShared = bytes > 4 && kind.find("shared") != std::string::npos;
      for (int pattern = isWideShared ? 0 : 1; pattern < 48; pattern += isWideShared ? 1 : 5) {
        int offsets[32], kept;
        printf("launched %s", name.c_str());
        for (int lane = 0; lane < 32; lane++) {
          int at = element(pattern, lane, random, kept);
          printf(" %d", offsets[lane] = at < 0 ? -1 : at * bytes);
        }
        printf("\n");
        void* values[] = {offsets, &data};
        CHECK(cuLaunchKernel(kernel, 1, 1, 1, 32, 1, 1, 0, nullptr, values, nullptr) || cuCtxSynchronize());
      }
    }
  }
}

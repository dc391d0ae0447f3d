// Launches kernels of bugs.cu or hazards.cu as their tests do, for compute-sanitizer to watch.
#include <cuda.h>

#include <cstdio>
#include <cstdlib>
#include <numeric>
#include <vector>

static void check(CUresult result) {
  if (result != CUDA_SUCCESS) {
    std::fprintf(stderr, "the driver returned %d\n", result);
    std::exit(1);
  }
}

static void launch(CUfunction kernel, int blocks, int length) {
  // The spacers are freed, so that an access beyond one array does not land in the next.
  std::vector<int> values(length);
  std::iota(values.begin(), values.end(), 0);
  size_t bytes = length * sizeof(int);
  CUdeviceptr spacers[4], arrays[3];
  check(cuMemAlloc(&spacers[3], bytes));
  for (int i = 0; i < 3; i++) {
    check(cuMemAlloc(&arrays[i], bytes));
    check(cuMemAlloc(&spacers[i], bytes));
  }
  for (CUdeviceptr spacer : spacers) check(cuMemFree(spacer));
  check(cuMemcpyHtoD(arrays[0], values.data(), bytes));
  check(cuMemFree(arrays[2]));

  int fixed = 0;
  void* parameters[] = {&arrays[0], &arrays[1], &arrays[2], &fixed};
  check(cuLaunchKernel(kernel, blocks, 1, 1, 64, 1, 1, 256, nullptr, parameters, nullptr));
  CUresult result = cuCtxSynchronize();
  std::fputs("\nlaunched\n", stderr);
  check(result);
  check(cuMemFree(arrays[0]));
  check(cuMemFree(arrays[1]));
}

int main(int count, char** arguments) {
  if (count < 5) {
    std::fprintf(stderr, "usage: run_bug FILE.ptx BLOCKS LENGTH KERNEL...\n");
    return 2;
  }
  CUdevice device;
  CUcontext context;
  CUmodule module;
  check(cuInit(0));
  check(cuDeviceGet(&device, 0));
  check(cuDevicePrimaryCtxRetain(&context, device));
  check(cuCtxSetCurrent(context));
  check(cuModuleLoad(&module, arguments[1]));
  for (int i = 4; i < count; i++) {
    CUfunction kernel;
    check(cuModuleGetFunction(&kernel, module, arguments[i]));
    launch(kernel, std::atoi(arguments[2]), std::atoi(arguments[3]));
  }
}

// Launches kernels of bugs.cu as their test does, for compute-sanitizer to watch.
#include <cuda.h>

#include <cstdio>
#include <cstdlib>
#include <numeric>

static void check(CUresult result) {
  if (result != CUDA_SUCCESS) {
    std::fprintf(stderr, "the driver returned %d\n", result);
    std::exit(1);
  }
}

static void launch(CUfunction kernel) {
  // The spacers are freed, so that an access beyond one array does not land in the next.
  int values[128];
  std::iota(values, values + 128, 0);
  CUdeviceptr spacers[4], arrays[3];
  check(cuMemAlloc(&spacers[3], sizeof values));
  for (int i = 0; i < 3; i++) {
    check(cuMemAlloc(&arrays[i], sizeof values));
    check(cuMemAlloc(&spacers[i], sizeof values));
  }
  for (CUdeviceptr spacer : spacers) check(cuMemFree(spacer));
  check(cuMemcpyHtoD(arrays[0], values, sizeof values));
  check(cuMemFree(arrays[2]));

  int fixed = 0;
  void* parameters[] = {&arrays[0], &arrays[1], &arrays[2], &fixed};
  check(cuLaunchKernel(kernel, 2, 1, 1, 64, 1, 1, 256, nullptr, parameters, nullptr));
  CUresult result = cuCtxSynchronize();
  std::fputs("\nlaunched\n", stderr);
  check(result);
  check(cuMemFree(arrays[0]));
  check(cuMemFree(arrays[1]));
}

int main(int count, char** arguments) {
  if (count < 3) {
    std::fprintf(stderr, "usage: run_bug FILE.ptx KERNEL...\n");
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
  for (int i = 2; i < count; i++) {
    CUfunction kernel;
    check(cuModuleGetFunction(&kernel, module, arguments[i]));
    launch(kernel);
  }
}

// The smallest whole program: prints 2 * 3 + 1.
#include "bench.h"

static CUdeviceptr upload(float value) {
  CUdeviceptr memory;
  CHECK(cuMemAlloc(&memory, sizeof value));
  CHECK(cuMemcpyHtoD(memory, &value, sizeof value));
  return memory;
}

int main(int, char** arguments) {
  InContext context;
  CUmodule module;
  CUfunction saxpy;
  CHECK(cuModuleLoad(&module, arguments[1]));
  CHECK(cuModuleGetFunction(&saxpy, module, "saxpy"));
  int n = 1;
  float a = 2, result;
  CUdeviceptr x = upload(3), y = upload(1);
  void* values[] = {&n, &a, &x, &y};
  CHECK(cuLaunchKernel(saxpy, 1, 1, 1, 256, 1, 1, 0, nullptr, values, nullptr));
  CHECK(cuMemcpyDtoH(&result, y, sizeof result));
  printf("%d\n", static_cast<int>(result));
  fflush(stdout);
}

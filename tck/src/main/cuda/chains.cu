// Lets the next kernel start at once, and takes its time to append a decimal digit.
extern "C" __global__ void appendLate(int* value, int digit) {
#if __CUDA_ARCH__ >= 900
  cudaTriggerProgrammaticLaunchCompletion();
  cudaGridDependencySynchronize();
#endif
  int before = *value;
  __nanosleep(20000);
  *value = before * 10 + digit;
}

/* The driver's types. With cuda.h at hand, the compiler also checks each of the mock's prototypes. */
#include <stddef.h>

#if __has_include(<cuda.h>)
#include <cuda.h>
/* A driver exports both versions of these. */
#undef cuDeviceGetUuid
#undef cuEventElapsedTime
#else
typedef int CUresult, CUdevice, CUdevice_attribute, CUfunction_attribute, CUjit_option;
typedef unsigned long long CUdeviceptr;
typedef void *CUcontext, *CUmodule, *CUfunction, *CUstream, *CUevent;
typedef struct {
  char bytes[16];
} CUuuid;
#endif

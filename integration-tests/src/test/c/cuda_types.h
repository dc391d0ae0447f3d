/* The driver's types. With cuda.h at hand, the compiler also checks each of the mock's prototypes. */
#include <stddef.h>

#if __has_include(<cuda.h>)
#include <cuda.h>
/* A driver exports both versions of these. */
#undef cuDeviceGetUuid
#undef cuEventElapsedTime
#undef cuGraphAddNode
#else
typedef int CUresult, CUdevice, CUdevice_attribute, CUfunction_attribute, CUjit_option;
typedef unsigned long long CUdeviceptr;
typedef void *CUcontext, *CUmodule, *CUfunction, *CUstream, *CUevent;
typedef struct {
  char bytes[16];
} CUuuid;

typedef int CUmemPool_attribute, CUlimit, CUpointer_attribute, CUstreamCaptureMode;
typedef unsigned long long CUgraphConditionalHandle;
typedef void *CUmemoryPool, *CUgraph, *CUgraphNode, *CUgraphExec, *CUgraphEdgeData;
typedef struct {
  int allocType, handleTypes;
  struct {
    int type, id;
  } location;
  char rest[72];
} CUmemPoolProps;
typedef struct {
  int result;
  CUgraphNode nodes[2];
} CUgraphExecUpdateResultInfo;
typedef struct {
  int type, reserved0[3];
  struct {
    CUgraphConditionalHandle handle;
    int type;
    unsigned size;
    CUgraph *phGraph_out;
    CUcontext ctx;
  } conditional;
  char rest[208];
} CUgraphNodeParams;
typedef struct {
  int id, pad;
  union {
    char pad[64];
    int cooperative, programmaticStreamSerializationAllowed;
    struct {
      unsigned x, y, z;
    } clusterDim;
  } value;
} CUlaunchAttribute;
typedef struct {
  unsigned gridDimX, gridDimY, gridDimZ, blockDimX, blockDimY, blockDimZ, sharedMemBytes;
  CUstream hStream;
  CUlaunchAttribute *attrs;
  unsigned numAttrs;
} CUlaunchConfig;
typedef struct {
  char opaque[128];
} CUtensorMap;
typedef unsigned cuuint32_t, CUtensorMapDataType, CUtensorMapInterleave, CUtensorMapSwizzle,
    CUtensorMapL2promotion, CUtensorMapFloatOOBfill;
typedef unsigned long long cuuint64_t;
#define END(end)               \
  size_t end##XInBytes, end##Y; \
  int end##MemoryType;         \
  void *end##Host;             \
  CUdeviceptr end##Device;     \
  void *end##Array;            \
  size_t end##Pitch
typedef struct {
  END(src);
  END(dst);
  size_t WidthInBytes, Height;
} CUDA_MEMCPY2D;
#endif

/* cuBLAS and cuBLASLt with NVIDIA's signatures. Each call is written to the file LOG. */
#include <stdint.h>
#include <stdio.h>
#include <string.h>

#ifndef MAJOR
#define MAJOR 13
#endif
#ifndef MINOR
#define MINOR 1
#endif

#define NOTE(format, ...)                                             \
  do {                                                                \
    FILE *log = fopen(LOG, "a");                                      \
    fprintf(log, "%s(" format ")\n", __func__, ##__VA_ARGS__);        \
    fclose(log);                                                      \
  } while (0)
#define ANSWER(pointer, value) return *(pointer) = (value), 0

typedef uint64_t Handle;

/* Sizes of m at which the mock misbehaves. */
enum { NO_ALGORITHM = 1515, OUT_OF_MEMORY = 303 };

static int property(int type, int *value) {
  ANSWER(value, type == 0 ? MAJOR : type == 1 ? MINOR : 4);
}
int cublasGetProperty(int type, int *value) { return property(type, value); }
int cublasLtGetProperty(int type, int *value) { return property(type, value); }

int cublasCreate_v2(Handle *handle) { ANSWER(handle, 0xb00000001); }
int cublasDestroy_v2(Handle handle) { NOTE("%lx", handle); return 0; }
int cublasSetMathMode(Handle handle, int mode) { NOTE("%lx, %d", handle, mode); return 0; }
int cublasSetStream_v2(Handle handle, Handle stream) { NOTE("%lx, %lx", handle, stream); return 0; }
int cublasSetWorkspace_v2(Handle handle, Handle memory, size_t bytes) {
  NOTE("%lx, %lx, %zu", handle, memory, bytes);
  return 0;
}
int cublasGemmEx(Handle handle, int opA, int opB, int m, int n, int k, const float *alpha,
                 Handle a, int typeA, int lda, Handle b, int typeB, int ldb, const float *beta,
                 Handle c, int typeC, int ldc, int compute, int algorithm) {
  NOTE("%lx, %d %d, %d %d %d, %g, %lx %d %d, %lx %d %d, %g, %lx %d %d, %d, %d", handle, opA, opB, m,
       n, k, *alpha, a, typeA, lda, b, typeB, ldb, *beta, c, typeC, ldc, compute, algorithm);
  return m == OUT_OF_MEMORY ? 3 : m == NO_ALGORITHM ? 15 : 0;
}
int cublasGemmStridedBatchedEx(Handle handle, int opA, int opB, int m, int n, int k,
                               const double *alpha, Handle a, int typeA, int lda, long strideA,
                               Handle b, int typeB, int ldb, long strideB, const double *beta,
                               Handle c, int typeC, int ldc, long strideC, int batch, int compute,
                               int algorithm) {
  NOTE("%lx, %d %d, %d %d %d, %g, %lx %d %d %ld, %lx %d %d %ld, %g, %lx %d %d %ld, %d, %d, %d",
       handle, opA, opB, m, n, k, *alpha, a, typeA, lda, strideA, b, typeB, ldb, strideB, *beta, c,
       typeC, ldc, strideC, batch, compute, algorithm);
  return 0;
}

int cublasLtCreate(Handle *handle) { ANSWER(handle, 0xb00000002); }
int cublasLtDestroy(Handle handle) { NOTE("%lx", handle); return 0; }
int cublasLtMatmulDescCreate(Handle *operation, int compute, int scale) {
  NOTE("%d, %d", compute, scale);
  ANSWER(operation, 0xd);
}
/* A layout's handle is its leading dimension. */
int cublasLtMatrixLayoutCreate(Handle *layout, int type, uint64_t rows, uint64_t columns, long ld) {
  NOTE("%d, %lu, %lu, %ld", type, rows, columns, ld);
  ANSWER(layout, ld);
}
int cublasLtMatmulPreferenceCreate(Handle *preference) { ANSWER(preference, 0xe); }

#define DESCRIPTOR(Name)                                                                  \
  int Name##Destroy(Handle descriptor) { NOTE("%lu", descriptor); return 0; }             \
  int Name##SetAttribute(Handle descriptor, int attribute, const void *from, size_t bytes) { \
    uint64_t value = 0;                                                                   \
    memcpy(&value, from, bytes);                                                          \
    NOTE("%lu, %d, %lx in %zu", descriptor, attribute, value, bytes);                     \
    return 0;                                                                             \
  }
DESCRIPTOR(cublasLtMatmulDesc)
DESCRIPTOR(cublasLtMatrixLayout)
DESCRIPTOR(cublasLtMatmulPreference)

typedef struct {
  uint64_t algorithm[8];
  size_t workspace;
  int state;
  float waves;
  int reserved[4];
} Result;

int cublasLtMatmulAlgoGetHeuristic(Handle handle, Handle operation, Handle a, Handle b, Handle c,
                                   Handle d, Handle preference, int room, Result *results,
                                   int *count) {
  if (c == NO_ALGORITHM) return 15;
  for (int i = 0; i < 3 && i < room; i++) results[i] = (Result){{100 + i}, 1000 * i};
  ANSWER(count, 3);
}
int cublasLtMatmul(Handle handle, Handle operation, const float *alpha, Handle a, Handle layoutA,
                   Handle b, Handle layoutB, const float *beta, Handle c, Handle layoutC, Handle d,
                   Handle layoutD, const uint64_t *algorithm, Handle workspace, size_t bytes,
                   Handle stream) {
  NOTE("%lx, %lu, %g, %lx %lu, %lx %lu, %g, %lx %lu, %lx %lu, %lu, %lx %zu, %lx", handle, operation,
       *alpha, a, layoutA, b, layoutB, *beta, c, layoutC, d, layoutD, *algorithm, workspace, bytes,
       stream);
  return 0;
}

/*
 * A libcuda that writes down each call, with its arguments and the current context, and answers
 * with fixed values whose high bits are set. The macros STUB and VERSION=11080 make it a
 * defective one, and OPENS_JIT one that needs its PTX compiler.
 */
#include <dlfcn.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "cuda_types.h"

#ifndef VERSION
#define VERSION 12000
#endif

/* The tests' controls. Each thread has its own record, failure, contexts and capture mode. */

static __thread char calls[8192], failing[64];
static __thread int failure, recording, depth;
static __thread CUcontext contexts[16];
static __thread const int *parameterBytes;
static __thread int captureMode, modeExchanges, capturesGlobally;
static int deviceCount = 2, reportedVersion = VERSION, computeMode;
static enum { NO_CAPTURE, CAPTURING, INVALIDATED } globalCapture;

void mockRecord(void) { recording = 1, calls[0] = 0; }
const char *mockCalls(void) { return recording = 0, calls; }
void mockFailNext(const char *name, int code) { snprintf(failing, 64, "%s", name), failure = code; }
void mockSetDeviceCount(int count) { deviceCount = count; }
void mockSetVersion(int version) { reportedVersion = version; }
void mockSetParameterBytes(const int *sizesThenZero) { parameterBytes = sizesThenZero; }
void mockSetComputeMode(int mode) { computeMode = mode; }
void mockSetCaptureMode(int mode) { captureMode = mode; }
int mockCaptureMode(void) { return captureMode; }
int mockModeExchanges(void) { return modeExchanges; }
int mockContextDepth(void) { return depth; }
CUcontext mockCurrentContext(void) { return depth ? contexts[depth - 1] : NULL; }

static void note(const char *format, ...) {
  va_list values;
  va_start(values, format);
  size_t used = strlen(calls);
  if (recording) vsnprintf(calls + used, sizeof calls - used, format, values);
  va_end(values);
}

/* Stricter than a real driver: a global capture allows only queueing, and what uses no context. */
static int isSafeBesideACapture(const char *name) {
  static const char *const starts[] = {
      "cuLaunch",  "cuMemcpy", "cuMemset",    "cuGraphLaunch", "cuEventRecord", "cuStreamWaitEvent",
      "cuCtxPush", "cuInit",   "cuDeviceGet", "cuDriverGet",   "cuThreadExchange"};
  for (size_t i = 0; i < sizeof starts / sizeof *starts; i++) {
    if (strncmp(name, starts[i], strlen(starts[i])) == 0) return 1;
  }
  return 0;
}

static int outcome(const char *name) {
#ifdef STUB
  return 34;
#endif
  if (globalCapture && captureMode == 0 && !isSafeBesideACapture(name)) {
    return globalCapture = INVALIDATED, 900;
  }
  if (!failing[0] || strcmp(name, failing) != 0) return 0;
  failing[0] = 0;
  return failure;
}

#define MAY_FAIL \
  for (int code = outcome(__func__); code;) return code
#define CALL(format, ...)                                                                      \
  if (recording) note("%s(" format ") in %p\n", __func__, ##__VA_ARGS__, mockCurrentContext()); \
  MAY_FAIL
#define ANSWER(pointer, value) return *(pointer) = (__typeof__(*(pointer)))(value), 0

/* Devices and contexts. A device's handle differs from its ordinal. */

CUresult cuInit(unsigned flags) {
  CALL("%u", flags);
#ifdef OPENS_JIT
  if (!dlopen("libnvidia-ptxjitcompiler.so.1", RTLD_LAZY | RTLD_NOLOAD)) return 221;
#endif
  return 0;
}
CUresult cuDriverGetVersion(int *version) { MAY_FAIL; ANSWER(version, reportedVersion); }
CUresult cuDeviceGetCount(int *count) { CALL(""); ANSWER(count, deviceCount); }
CUresult cuDeviceGet(CUdevice *device, int ordinal) {
  MAY_FAIL;
  if (ordinal < 0 || ordinal >= deviceCount) return 101;
  ANSWER(device, 70 + ordinal);
}
CUresult cuDeviceGetName(char *name, int room, CUdevice device) {
  CALL("%d", device);
  return snprintf(name, room, "Mock GPU \xc3\xa9"), 0;
}
/* The device is a MIG instance, so the first version answers with another UUID: its GPU's. */
CUresult cuDeviceGetUuid(CUuuid *id, CUdevice device) {
  CALL("%d", device);
  return memset(id, 1, sizeof *id), 0;
}
CUresult cuDeviceGetUuid_v2(CUuuid *id, CUdevice device) {
  CALL("%d", device);
  for (int i = 0; i < 16; i++) id->bytes[i] = (char)(0xf0 - 0x0f * i);
  return 0;
}
CUresult cuDeviceTotalMem_v2(size_t *bytes, CUdevice device) {
  CALL("%d", device);
  ANSWER(bytes, 80ULL << 30);
}
CUresult cuDeviceGetAttribute(int *value, CUdevice_attribute attribute, CUdevice device) {
  CALL("%d, %d", attribute, device);
  int code = attribute;
  if (code == 20) ANSWER(value, computeMode);
  ANSWER(value, code == 75 ? 9 : code == 76 ? 0 : code == 10 ? 32 : code == 18 ? 0 : 1024);
}
CUresult cuDevicePrimaryCtxRetain(CUcontext *context, CUdevice device) {
  CALL("%d", device);
  ANSWER(context, 0xc00000000c);
}
CUresult cuDevicePrimaryCtxRelease_v2(CUdevice device) { CALL("%d", device); return 0; }
CUresult cuCtxPushCurrent_v2(CUcontext context) {
  MAY_FAIL;
  if (depth == 16) return 2;
  return contexts[depth++] = context, 0;
}
CUresult cuCtxPopCurrent_v2(CUcontext *popped) {
  if (depth == 0) return 201;
  if (!popped) return 1;
  ANSWER(popped, contexts[--depth]);
}
CUresult cuThreadExchangeStreamCaptureMode(CUstreamCaptureMode *mode) {
  MAY_FAIL;
  int before = captureMode;
  captureMode = *mode, modeExchanges++;
  ANSWER(mode, before);
}

/* Memory. Only pinned memory is real. */

CUresult cuMemAlloc_v2(CUdeviceptr *address, size_t bytes) {
  CALL("%zu", bytes);
  ANSWER(address, 0xa000000a00);
}
CUresult cuMemFree_v2(CUdeviceptr address) { CALL("%#llx", address); return 0; }
CUresult cuMemGetInfo_v2(size_t *available, size_t *total) {
  CALL("");
  *total = 80ULL << 30;
  ANSWER(available, 70ULL << 30);
}
CUresult cuMemHostAlloc(void **memory, size_t bytes, unsigned flags) {
  CALL("%zu, %u", bytes, flags);
  return posix_memalign(memory, 4096, bytes) ? 2 : 0;
}
CUresult cuMemFreeHost(void *memory) { CALL("%p", memory); return free(memory), 0; }
CUresult cuMemcpyHtoDAsync_v2(CUdeviceptr to, const void *from, size_t bytes, CUstream stream) {
  CALL("%#llx, %p, %zu, %p", to, from, bytes, stream);
  return 0;
}
CUresult cuMemcpyDtoHAsync_v2(void *to, CUdeviceptr from, size_t bytes, CUstream stream) {
  CALL("%p, %#llx, %zu, %p", to, from, bytes, stream);
  return 0;
}
CUresult cuMemcpyDtoDAsync_v2(CUdeviceptr to, CUdeviceptr from, size_t bytes, CUstream stream) {
  CALL("%#llx, %#llx, %zu, %p", to, from, bytes, stream);
  return 0;
}
#define MEMSET(name, type)                                                   \
  CUresult name(CUdeviceptr to, type value, size_t count, CUstream stream) { \
    CALL("%#llx, %#x, %zu, %p", to, value, count, stream);                   \
    return 0;                                                                \
  }
MEMSET(cuMemsetD8Async, unsigned char)
MEMSET(cuMemsetD16Async, unsigned short)
MEMSET(cuMemsetD32Async, unsigned)
CUresult cuMemsetD2D32Async(
    CUdeviceptr to, size_t pitch, unsigned value, size_t width, size_t height, CUstream stream) {
  CALL("%#llx, %zu, %#x, %zu, %zu, %p", to, pitch, value, width, height, stream);
  return 0;
}

/* Modules and launches. The JIT refuses an image that starts with "bad", and fills the log. */

CUresult cuModuleLoadDataEx(
    CUmodule *module, const void *image, unsigned count, CUjit_option *keys, void **values) {
  CALL("%.16s", (const char *)image);
  if (strncmp(image, "bad", 3) != 0) ANSWER(module, 0xb00000000b);
  char *log = NULL;
  size_t room = 0;
  for (unsigned i = 0; i < count; i++) {
    if (keys[i] == 5) log = values[i];
    if (keys[i] == 6) room = (size_t)values[i];
  }
  if (log && room) memset(log, '!', room), memcpy(log, "line 1: ", 8);
  return 218;
}
CUresult cuModuleUnload(CUmodule module) { CALL("%p", module); return 0; }
CUresult cuModuleGetFunction(CUfunction *function, CUmodule module, const char *name) {
  CALL("%p, %s", module, name);
  ANSWER(function, 0xf00000000f);
}
CUresult cuModuleGetGlobal_v2(
    CUdeviceptr *address, size_t *bytes, CUmodule module, const char *name) {
  CALL("%p, %s", module, name);
  *bytes = 5ULL << 30;
  ANSWER(address, 0xa000000a00);
}
CUresult cuFuncGetAttribute(int *value, CUfunction_attribute attribute, CUfunction function) {
  CALL("%d, %p", attribute, function);
  ANSWER(value, attribute == 9 ? -1 : 1024);
}
CUresult cuFuncSetAttribute(CUfunction function, CUfunction_attribute attribute, int value) {
  CALL("%p, %d, %d", function, attribute, value);
  return 0;
}
CUresult cuOccupancyMaxActiveBlocksPerMultiprocessor(
    int *blocks, CUfunction function, int threads, size_t shared) {
  CALL("%p, %d, %zu", function, threads, shared);
  ANSWER(blocks, 6);
}

static CUresult noteArguments(void **arguments) {
  for (int i = 0; parameterBytes && parameterBytes[i]; i++) {
    note("argument ");
    for (int b = 0; b < parameterBytes[i]; b++) note("%02x", ((unsigned char *)arguments[i])[b]);
    note("\n");
  }
  return parameterBytes = NULL, 0;
}
#define LAUNCH_PARAMETERS                                                                  \
  CUfunction function, unsigned gx, unsigned gy, unsigned gz, unsigned bx, unsigned by, \
      unsigned bz, unsigned shared, CUstream stream, void **arguments
#define LAUNCH_FORMAT "%p, %ux%ux%u, %ux%ux%u, %u, %p, %p"
#define LAUNCH_VALUES function, gx, gy, gz, bx, by, bz, shared, stream, arguments
CUresult cuLaunchKernel(LAUNCH_PARAMETERS, void **extra) {
  CALL(LAUNCH_FORMAT ", %p", LAUNCH_VALUES, extra);
  return noteArguments(arguments);
}
CUresult cuLaunchCooperativeKernel(LAUNCH_PARAMETERS) {
  CALL(LAUNCH_FORMAT, LAUNCH_VALUES);
  return noteArguments(arguments);
}

/* Streams and events. */

CUresult cuStreamCreate(CUstream *stream, unsigned flags) {
  CALL("%u", flags);
  ANSWER(stream, 0x5000000005);
}
CUresult cuStreamDestroy_v2(CUstream stream) { CALL("%p", stream); return 0; }
CUresult cuStreamQuery(CUstream stream) { CALL("%p", stream); return 0; }
CUresult cuStreamSynchronize(CUstream stream) { CALL("%p", stream); return 0; }
CUresult cuStreamWaitEvent(CUstream stream, CUevent event, unsigned flags) {
  CALL("%p, %p, %u", stream, event, flags);
  return 0;
}
CUresult cuEventCreate(CUevent *event, unsigned flags) {
  CALL("%u", flags);
  ANSWER(event, 0xe00000000e);
}
CUresult cuEventDestroy_v2(CUevent event) { CALL("%p", event); return 0; }
CUresult cuEventRecord(CUevent event, CUstream stream) { CALL("%p, %p", event, stream); return 0; }
CUresult cuEventQuery(CUevent event) { CALL("%p", event); return 0; }
CUresult cuEventSynchronize(CUevent event) { CALL("%p", event); return 0; }
CUresult cuEventElapsedTime(float *millis, CUevent start, CUevent end) {
  CALL("%p, %p", start, end);
  ANSWER(millis, 1.5f);
}

#include "mock_features.c"

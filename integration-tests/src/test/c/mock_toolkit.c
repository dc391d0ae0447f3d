/*
 * NVRTC and NVTX. The compiler's "PTX" is a list of what it was given. It fails with the code that
 * a source such as "fail 6" names, recurses through 64 MiB of stack for the source "deep", and
 * opens its built-in headers by name for the source "builtins".
 */
#include <dlfcn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#ifndef MAJOR
#define MAJOR 13
#endif

typedef struct {
  char ptx[4096];
  int failure, deep, real;
} Program;

static const char CUBIN[] = {0x7f, 'E', 0, 'F'};
static int livePrograms;
static char ranges[256];

int mockLivePrograms(void) { return livePrograms; }
const char *mockRanges(void) { return ranges; }

#define APPEND(text, ...) snprintf(text + strlen(text), sizeof text - strlen(text), __VA_ARGS__)

int nvrtcVersion(int *major, int *minor) { return *major = MAJOR, *minor = 2, 0; }
int nvrtcGetNumSupportedArchs(int *count) { return *count = 2, 0; }
int nvrtcGetSupportedArchs(int *archs) { return archs[0] = 75, archs[1] = 121, 0; }
const char *nvrtcGetErrorString(int code) { return code == 1 ? "NVRTC_ERROR_OUT_OF_MEMORY" : "?"; }

int nvrtcCreateProgram(Program **made, const char *source, const char *name, int count,
                       const char *const *headers, const char *const *names) {
  Program *program = *made = calloc(1, sizeof *program);
  sscanf(source, "fail %d", &program->failure);
  if (strcmp(source, "builtins") == 0 && !dlopen("libnvrtc-builtins.so.13.2", RTLD_LAZY)) {
    program->failure = 7;
  }
  program->deep = strcmp(source, "deep") == 0;
  APPEND(program->ptx, "%s: %s\n", name, source);
  for (int i = 0; i < count; i++) APPEND(program->ptx, "%s: %s\n", names[i], headers[i]);
  return livePrograms++, 0;
}
int nvrtcDestroyProgram(Program **program) { return free(*program), livePrograms--, 0; }

static int descend(int pages) {
  volatile char page[4096];
  page[0] = 0;
  return pages ? descend(pages - 1) + page[0] : 0;
}
int nvrtcCompileProgram(Program *program, int count, const char *const *options) {
  for (int i = 0; i < count; i++) {
    APPEND(program->ptx, "%s\n", options[i]);
    program->real |= strstr(options[i], "=sm_") != NULL;
  }
  return program->deep ? descend(16384) : program->failure;
}

static const char *logOf(Program *program) { return program->failure ? "line 1: no" : ""; }
int nvrtcGetProgramLogSize(Program *p, size_t *size) { return *size = strlen(logOf(p)) + 1, 0; }
int nvrtcGetProgramLog(Program *p, char *log) { return strcpy(log, logOf(p)), 0; }
int nvrtcGetPTXSize(Program *p, size_t *size) { return *size = strlen(p->ptx) + 1, 0; }
int nvrtcGetPTX(Program *p, char *ptx) { return strcpy(ptx, p->ptx), 0; }
int nvrtcGetCUBINSize(Program *p, size_t *size) { return *size = p->real ? sizeof CUBIN : 0, 0; }
int nvrtcGetCUBIN(Program *p, char *cubin) { return memcpy(cubin, CUBIN, sizeof CUBIN), !p->real; }

unsigned long long nvtxRangeStartA(const char *name) {
  return APPEND(ranges, "start %s\n", name), 0x3000000003;
}
void nvtxRangeEnd(unsigned long long range) { APPEND(ranges, "end %#llx\n", range); }

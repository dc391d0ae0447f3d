/* The part of mock_libcuda.c behind the optional features. */

/* The driver refuses a struct whose reserved bytes are not zero. */
static int isZeroFrom(const void *start, size_t from, size_t size) {
  while (from < size && !((const char *)start)[from]) from++;
  return from == size;
}

/* Priorities, limits, addresses and copies. */

CUresult cuCtxGetStreamPriorityRange(int *least, int *greatest) {
  CALL("");
  *least = 0;
  ANSWER(greatest, -5);
}
CUresult cuCtxGetLimit(size_t *bytes, CUlimit limit) {
  CALL("%d", limit);
  ANSWER(bytes, 5ull << 30);
}
CUresult cuCtxSetLimit(CUlimit limit, size_t bytes) {
  CALL("%d, %zu", limit, bytes);
  return 0;
}
CUresult cuStreamCreateWithPriority(CUstream *stream, unsigned flags, int priority) {
  CALL("%u, %d", flags, priority);
  ANSWER(stream, 0x5000000005);
}
CUresult cuPointerGetAttribute(void *answer, CUpointer_attribute attribute, CUdeviceptr address) {
  CALL("%d, %#llx", attribute, address);
  ANSWER((CUdeviceptr *)answer, address);
}
CUresult cuMemHostGetDevicePointer_v2(CUdeviceptr *address, void *host, unsigned flags) {
  CALL("%p, %u", host, flags);
  ANSWER(address, 0xa000000a00);
}
CUresult cuMemcpyPeerAsync(CUdeviceptr to, CUcontext toContext, CUdeviceptr from,
                           CUcontext fromContext, size_t bytes, CUstream stream) {
  CALL("%#llx, %p, %#llx, %p, %zu, %p", to, toContext, from, fromContext, bytes, stream);
  return 0;
}
#define END_VALUES(end)                                                                     \
  c->end##MemoryType == 1 ? "host" : c->end##MemoryType == 2 ? "device" : "?",              \
      c->end##MemoryType == 1 ? (void *)c->end##Host : (void *)c->end##Device, c->end##Pitch
CUresult cuMemcpy2DAsync_v2(const CUDA_MEMCPY2D *c, CUstream stream) {
  CALL("%s %p by %zu to %s %p by %zu, %zu x %zu, %p", END_VALUES(src), END_VALUES(dst),
       c->WidthInBytes, c->Height, stream);
  return c->srcXInBytes || c->srcY || c->dstXInBytes || c->dstY;
}

/* Clusters. */

CUresult cuLaunchKernelEx(const CUlaunchConfig *c, CUfunction function, void **arguments,
                          void **extra) {
  CALL(LAUNCH_FORMAT ", %p", function, c->gridDimX, c->gridDimY, c->gridDimZ, c->blockDimX,
       c->blockDimY, c->blockDimZ, c->sharedMemBytes, c->hStream, arguments, extra);
  for (const CUlaunchAttribute *a = c->attrs; a < c->attrs + c->numAttrs; a++) {
    if (a->id == 2) {
      note("cooperative %d\n", a->value.cooperative);
    } else if (a->id == 4) {
      note("cluster %ux%ux%u\n", a->value.clusterDim.x, a->value.clusterDim.y, a->value.clusterDim.z);
    } else if (a->id == 6) {
      note("dependent %d\n", a->value.programmaticStreamSerializationAllowed);
    } else {
      return 1;
    }
  }
  return noteArguments(arguments);
}
CUresult cuOccupancyMaxActiveClusters(int *clusters, CUfunction function, const CUlaunchConfig *c) {
  const CUlaunchAttribute *a = c->attrs;
  CALL("%p, %u, %u, %ux%ux%u", function, c->blockDimX * c->blockDimY * c->blockDimZ,
       c->sharedMemBytes, a->value.clusterDim.x, a->value.clusterDim.y, a->value.clusterDim.z);
  if (c->numAttrs != 1 || a->id != 4 || c->gridDimX % a->value.clusterDim.x) return 1;
  ANSWER(clusters, 15);
}

/* Tensor maps, of two dimensions. */

CUresult cuTensorMapEncodeTiled(CUtensorMap *map, CUtensorMapDataType type, cuuint32_t rank,
                                void *address, const cuuint64_t *sizes, const cuuint64_t *strides,
                                const cuuint32_t *box, const cuuint32_t *steps,
                                CUtensorMapInterleave interleave, CUtensorMapSwizzle swizzle,
                                CUtensorMapL2promotion promotion, CUtensorMapFloatOOBfill fill) {
  CALL("%d, %u, %p, %llux%llu by %llu, %ux%u by %ux%u, %d, %d, %d, %d", type, rank, address,
       (unsigned long long)sizes[0], (unsigned long long)sizes[1], (unsigned long long)strides[0],
       box[0], box[1], steps[0], steps[1], interleave, swizzle, promotion, fill);
  if ((size_t)map % 64) return 1;
  return memset(map, 7, sizeof *map), 0;
}

/* Pools. */

CUresult cuMemPoolCreate(CUmemoryPool *pool, const CUmemPoolProps *p) {
  CALL("%d, %d, %d %d", p->allocType, p->handleTypes, p->location.type, p->location.id);
  if (!isZeroFrom(p, 16, sizeof *p)) return 1;
  ANSWER(pool, 0x9000000009);
}
CUresult cuMemPoolDestroy(CUmemoryPool pool) { CALL("%p", pool); return 0; }
CUresult cuMemPoolSetAttribute(CUmemoryPool pool, CUmemPool_attribute attribute, void *value) {
  CALL("%p, %d, %#llx", pool, attribute,
       attribute < 4 ? *(unsigned *)value : *(unsigned long long *)value);
  return 0;
}
CUresult cuMemPoolGetAttribute(CUmemoryPool pool, CUmemPool_attribute attribute, void *value) {
  CALL("%p, %d", pool, attribute);
  ANSWER((unsigned long long *)value, 5ULL << 30);
}
CUresult cuMemPoolTrimTo(CUmemoryPool pool, size_t kept) { CALL("%p, %zu", pool, kept); return 0; }
CUresult cuMemAllocFromPoolAsync(CUdeviceptr *address, size_t bytes, CUmemoryPool pool,
                                 CUstream stream) {
  CALL("%zu, %p, %p", bytes, pool, stream);
  ANSWER(address, 0xa000000a00);
}
CUresult cuMemFreeAsync(CUdeviceptr address, CUstream stream) {
  CALL("%#llx, %p", address, stream);
  return 0;
}

/* Graphs. */

CUresult cuStreamBeginCapture_v2(CUstream stream, CUstreamCaptureMode mode) {
  CALL("%p, %d", stream, mode);
  if (mode == 0) globalCapture = CAPTURING, capturesGlobally = 1;
  return 0;
}
CUresult cuStreamEndCapture(CUstream stream, CUgraph *graph) {
  if (capturesGlobally) {
    int broken = globalCapture == INVALIDATED;
    globalCapture = NO_CAPTURE, capturesGlobally = 0;
    if (broken) return 901;
  }
  CALL("%p", stream);
  ANSWER(graph, 0x6000000006);
}
CUresult cuGraphDestroy(CUgraph graph) { CALL("%p", graph); return 0; }
CUresult cuGraphInstantiateWithFlags(CUgraphExec *exec, CUgraph graph, unsigned long long flags) {
  CALL("%p, %llu", graph, flags);
  ANSWER(exec, 0x7000000007);
}
CUresult cuGraphExecUpdate_v2(CUgraphExec exec, CUgraph graph, CUgraphExecUpdateResultInfo *info) {
  CALL("%p, %p", exec, graph);
  return memset(info, 0, sizeof *info), 0;
}
CUresult cuGraphLaunch(CUgraphExec exec, CUstream stream) { CALL("%p, %p", exec, stream); return 0; }
CUresult cuGraphExecDestroy(CUgraphExec exec) { CALL("%p", exec); return 0; }

CUresult cuGraphCreate(CUgraph *graph, unsigned flags) {
  CALL("%u", flags);
  ANSWER(graph, 0x6000000006);
}
CUresult cuGraphConditionalHandleCreate(CUgraphConditionalHandle *handle, CUgraph graph,
                                        CUcontext context, unsigned initial, unsigned flags) {
  CALL("%p, %p, %u, %u", graph, context, initial, flags);
  ANSWER(handle, 0x8000000008);
}
CUresult cuGraphAddNode(CUgraphNode *node, CUgraph graph, const CUgraphNode *after, size_t count,
                        CUgraphNodeParams *p) {
  static CUgraph body = (CUgraph)0xd00000000d;
  CALL("%p, %p, %zu, %d {%#llx, %d, %u, %p}", graph, after, count, p->type,
       (unsigned long long)p->conditional.handle, p->conditional.type, p->conditional.size,
       p->conditional.ctx);
  if (!isZeroFrom(p, 4, 16) || !isZeroFrom(p, 48, sizeof *p)) return 1;
  p->conditional.phGraph_out = &body;
  ANSWER(node, 1);
}
CUresult cuStreamBeginCaptureToGraph(CUstream stream, CUgraph graph, const CUgraphNode *after,
                                     const CUgraphEdgeData *edges, size_t count,
                                     CUstreamCaptureMode mode) {
  CALL("%p, %p, %p, %p, %zu, %d", stream, graph, after, edges, count, mode);
  return 0;
}

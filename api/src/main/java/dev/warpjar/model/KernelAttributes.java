package dev.warpjar.model;

import dev.warpjar.ptx.ComputeCapability;

/**
 * A kernel's main {@link FunctionAttribute}s, as they were when read.
 *
 * @param ptxTarget the capability that its PTX was compiled for
 * @param binaryTarget the capability that its machine code is for
 */
public record KernelAttributes(
    int maxThreadsPerBlock,
    int staticSharedBytes,
    int maxDynamicSharedBytes,
    int constantBytes,
    int localBytesPerThread,
    int registersPerThread,
    ComputeCapability ptxTarget,
    ComputeCapability binaryTarget,
    boolean cachesGlobalLoadsInL1) {}

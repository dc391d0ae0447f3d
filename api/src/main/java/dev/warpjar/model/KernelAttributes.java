package dev.warpjar.model;

import dev.warpjar.ptx.ComputeCapability;

/**
 * A kernel's main {@link FunctionAttribute}s, as they were when read. {@code Kernel.attribute}
 * gives the others.
 *
 * @param maxThreadsPerBlock the largest block that it can be launched with on this device
 * @param staticSharedBytes the shared memory that it declares for each block
 * @param maxDynamicSharedBytes the most dynamic shared memory that it is set to allow
 * @param constantBytes the user's constant memory that it needs
 * @param localBytesPerThread each thread's stack and spills
 * @param registersPerThread each thread's 32-bit registers
 * @param ptxTarget the capability that its PTX was compiled for
 * @param binaryTarget the capability that its machine code is for
 * @param cachesGlobalLoadsInL1 whether it was assembled with {@code -dlcm=ca}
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

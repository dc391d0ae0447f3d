package dev.warpjar.spi;

import dev.warpjar.model.Dim3;
import dev.warpjar.ptx.KernelSignature;
import java.lang.foreign.MemorySegment;

/**
 * The shape and arguments of one launch. Warpjar reuses this object and its memory, so it is valid
 * only during the call that receives it: a backend that defers work copies what it needs.
 */
public interface KernelLaunch {
  /** Returns the number of blocks, never empty. */
  Dim3 grid();

  /** Returns the number of threads in each block, never empty. */
  Dim3 block();

  /** Returns the dynamic shared memory of each block. */
  int sharedBytes();

  /** Returns the kernel's signature, with the C++ names where the area has them. */
  KernelSignature signature();

  /** Returns the native address of the driver's {@code kernelParams}: a pointer per argument. */
  long kernelParams();

  /** Returns the bytes of one argument, which is what its pointer points to. This allocates. */
  MemorySegment argument(int index);
}

package dev.warpjar.spi;

import dev.warpjar.model.Dim3;

/** The optional feature of starting a kernel before the one ahead of it in its stream has ended. */
public interface DependentLauncher {
  /**
   * As {@link Driver#launch}, with programmatic stream serialization: {@code cuLaunchKernelEx}. It
   * can be captured.
   *
   * @param cluster a cluster's size in blocks, or one without blocks to leave that to the kernel
   */
  void launchDependent(long context, long stream, long function, KernelLaunch launch, Dim3 cluster);
}

package dev.warpjar.spi;

/** The optional feature of launching a grid whose blocks are all resident at once. */
public interface CooperativeLauncher {
  /** As {@link Driver#launch}, for {@code cuLaunchCooperativeKernel}. */
  void launchCooperative(long context, long stream, long function, KernelLaunch launch);
}

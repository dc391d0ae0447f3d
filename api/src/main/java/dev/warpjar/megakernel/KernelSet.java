package dev.warpjar.megakernel;

import dev.warpjar.Device;
import dev.warpjar.Kernel;
import dev.warpjar.KernelModule;
import dev.warpjar.model.DeviceCaps;
import dev.warpjar.model.WarpjarException;
import java.util.List;

/** A megakernel's kernels on one device, and how many of their blocks that device holds. */
final class KernelSet {
  final Device device;
  final String moduleHash;
  final List<Kernel> phases;
  final Kernel finish;
  final Kernel fused;
  final Capacity capacity;

  /** Kernels that were built with 0.1.0 have a shorter struct Run, and use no {@link Mailbox}. */
  final boolean reports;

  KernelSet(
      KernelModule module,
      String name,
      int threads,
      List<String> phaseEntries,
      String finishEntry,
      String fusedEntry) {
    this.device = module.device();
    this.moduleHash = module.request().sha256();
    this.phases = phaseEntries.stream().map(module::kernel).toList();
    this.finish = module.kernel(finishEntry);
    this.fused = module.kernel(fusedEntry);
    this.reports = Launches.hasMailboxFields(fused);
    DeviceCaps caps = device.caps();
    var resident = phases.stream().mapToInt(k -> resident(k, threads, caps)).summaryStatistics();
    if (resident.getMin() == 0) {
      throw new WarpjarException(
          "%s cannot hold a block of %d threads of megakernel %s. Declare fewer with threads(N)."
              .formatted(caps.name(), threads, name));
    }
    this.capacity = new Capacity(caps, threads, resident.getMax(), resident(fused, threads, caps));
  }

  private static int resident(Kernel kernel, int threads, DeviceCaps caps) {
    return threads > caps.maxThreadsPerBlock()
        ? 0
        : kernel.occupancy(threads, 0).blocksPerMultiprocessor();
  }
}

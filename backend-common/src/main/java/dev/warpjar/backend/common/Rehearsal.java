package dev.warpjar.backend.common;

import dev.warpjar.ptx.manifest.Sha256;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;

/**
 * Uses the fifth of a second that the driver takes to start: another thread loads and links the
 * code that a program's first allocation, module and launch will run. It changes only when that
 * work is done, so nothing waits for it and its failure is ignored.
 */
final class Rehearsal implements Runnable {
  /** In the order of their first use. These are names because the layers above are out of sight. */
  static final List<String> CLASSES =
      List.of(
          """
          runtime.Context runtime.DriverCaps spi.DeviceAttribute model.DeviceFeature model.Dim3
          runtime.Resources runtime.Lingering runtime.GpuHealth runtime.Watcher runtime.Staging
          runtime.ModuleCache runtime.LoadedModule runtime.RequestChoice MemoryPool runtime.Pool
          runtime.WorkQueue runtime.Usage runtime.RecentLaunches runtime.Progress DeviceStream
          BindingV1 BindingV1$Call ArgumentWriter BindingV1$Kernels BindingV1$Area Launch
          runtime.ArgumentBlock StreamLoan Element runtime.Allocation runtime.Fence runtime.Events
          ArrayView runtime.Region runtime.Copies runtime.Recording runtime.Backoff
          runtime.UploadRing runtime.PinnedRange runtime.PinnedRange$Block runtime.Transfer
          runtime.StagingBuffer runtime.Crew runtime.Log KernelModule ptx.manifest.ManifestText
          ptx.manifest.ManifestReader ptx.manifest.AreaManifest ptx.KernelSignature
          ptx.KernelParameter ptx.PtxTier ptx.PtxVersion area.AreaPtx area.EmbeddedPtx area.Image
          area.ImageRequest backend.common.ModuleImage runtime.Log$Holder Kernel runtime.LoadedKernel
          """
              .replace('\n', ' ')
              .split(" "));

  private static final AtomicBoolean STARTED = new AtomicBoolean();

  private record Key(String name, int number) {}

  private final LibcudaBackend backend;

  private Rehearsal(LibcudaBackend backend) {
    this.backend = backend;
  }

  static void startOnce(LibcudaBackend backend) {
    if (Runtime.getRuntime().availableProcessors() > 1 && !STARTED.getAndSet(true)) {
      Thread thread = new Thread(null, new Rehearsal(backend), "warpjar-rehearsal", 0, false);
      thread.setDaemon(true);
      thread.start();
    }
  }

  static Class<?> initialise(String name) throws ClassNotFoundException {
    return Class.forName("dev.warpjar.".concat(name));
  }

  @Override
  public void run() {
    try {
      backend.rehearse();
      for (String name : CLASSES) {
        initialise(name);
      }
      // The JDK's first digest, and its first comparison of records, each take milliseconds.
      Key key = new Key(Sha256.of(new byte[1]), 0);
      boolean _ = key.equals(new Key("", key.hashCode()));
    } catch (ClassNotFoundException | LinkageError | RuntimeException e) {
      // A shaded jar may have renamed them. Whatever else went wrong, their real user reports.
    }
  }
}

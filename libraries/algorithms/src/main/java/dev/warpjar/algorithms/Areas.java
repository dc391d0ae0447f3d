package dev.warpjar.algorithms;

import dev.warpjar.Device;
import dev.warpjar.Kernel;
import dev.warpjar.KernelModule;
import dev.warpjar.area.KernelArea;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.locks.ReentrantLock;

/** The library's kernels on one device. Each area is loaded when a call first needs it. */
final class Areas {
  private final Device device;
  private final Map<KernelArea, KernelModule> modules = new ConcurrentHashMap<>();
  private final ReentrantLock loading = new ReentrantLock();
  private volatile boolean closed;

  Areas(Device device) {
    this.device = device;
  }

  Kernel kernel(KernelArea area, String name) {
    KernelModule module = modules.get(area);
    return (module == null ? load(area) : module).kernel(name);
  }

  private KernelModule load(KernelArea area) {
    loading.lock();
    try {
      checkOpen();
      KernelModule module = modules.get(area);
      if (module == null) {
        module = device.load(area);
        modules.put(area, module);
      }
      return module;
    } finally {
      loading.unlock();
    }
  }

  void checkOpen() {
    if (closed) {
      throw new IllegalStateException(
          "These Algorithms are closed. Close them after their last use.");
    }
  }

  void close() {
    loading.lock();
    try {
      closed = true;
      modules.values().forEach(KernelModule::close);
      modules.clear();
    } finally {
      loading.unlock();
    }
  }
}

package dev.warpjar;

import dev.warpjar.area.ModuleRequest;
import dev.warpjar.runtime.launch.LoadedModule;
import dev.warpjar.runtime.launch.ModuleCache;
import java.util.concurrent.atomic.AtomicBoolean;

/**
 * An area that is loaded on a device. All open modules of equal requests share one copy of the code
 * and of its variables. Leaving one for its device to close costs nothing.
 */
public final class KernelModule implements AutoCloseable {
  private final Device device;
  private final ModuleCache cache;
  private final LoadedModule loaded;
  private final AtomicBoolean closed = new AtomicBoolean();

  KernelModule(Device device, ModuleCache cache, LoadedModule loaded) {
    this.device = device;
    this.cache = cache;
    this.loaded = loaded;
  }

  /** Returns the device that this is loaded on. */
  public Device device() {
    return device;
  }

  /** Says exactly which variant runs. */
  public ModuleRequest<?> request() {
    return loaded.request();
  }

  /**
   * Finds a kernel by its name in C++, such as {@code ns::scale<float>}, or in PTX.
   *
   * @throws IllegalArgumentException listing the kernels, unless just one has that name
   */
  public Kernel kernel(String name) {
    checkOpen();
    return new Kernel(this, loaded.kernel(name));
  }

  /**
   * Returns a view of a {@code __device__} or {@code __constant__} variable, by its name in PTX. It
   * counts as used by every launch of this module's kernels, and lasts until the code is unloaded.
   *
   * @throws IllegalArgumentException if there is no such variable
   */
  public DeviceArray.OfByte variable(String name) {
    checkOpen();
    return new DeviceArray.OfByte(new ArrayView(device, loaded.variable(name), false));
  }

  void checkOpen() {
    if (closed.get()) {
      throw loaded.closedError();
    }
  }

  /** Lets go of the code. After its last module, it is unloaded behind the work that uses it. */
  @Override
  public void close() {
    if (!closed.getAndSet(true)) {
      cache.release(loaded.request());
    }
  }

  @Override
  public String toString() {
    return request().toString();
  }
}

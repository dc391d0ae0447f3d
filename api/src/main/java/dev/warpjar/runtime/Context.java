package dev.warpjar.runtime;

import dev.warpjar.model.DeviceCaps;
import dev.warpjar.model.DeviceOutOfMemoryException;
import dev.warpjar.model.DriverCodes;
import dev.warpjar.model.DriverException;
import dev.warpjar.model.OpenResource;
import dev.warpjar.spi.Driver;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Supplier;

/**
 * One open device's hold on its driver, and the gate in front of it.
 *
 * <p>Every driver call is made either inside {@link #call} or under a {@link WorkQueue}'s lock.
 * {@link #close} refuses new ones, waits for both kinds, and only then destroys anything, so a
 * thread that races with it gets an exception and never a dead handle.
 */
public final class Context {
  final Driver driver;
  final DriverCaps caps;
  final long handle;
  final Set<WorkQueue> queues = ConcurrentHashMap.newKeySet();
  final Resources resources;

  private final GpuHealth health;
  private final AtomicBoolean closed = new AtomicBoolean();
  private final AtomicInteger callsInFlight = new AtomicInteger();

  public Context(Driver driver, int ordinal, boolean tracksOrigins) {
    this.driver = driver;
    this.caps = DriverCaps.read(driver, ordinal);
    this.resources = new Resources(this, tracksOrigins);
    this.health = GpuHealth.join(caps.uuid(), this);
    try {
      health.check();
      this.handle = LongCalls.get(() -> driver.retainContext(ordinal));
    } catch (RuntimeException e) {
      RuntimeException failure = e instanceof DriverException refusal ? explain(refusal) : e;
      health.leave(this);
      throw failure;
    }
  }

  public DeviceCaps caps() {
    return caps;
  }

  public boolean isClosed() {
    return closed.get();
  }

  /** Throws if the device is closed or its GPU has faulted. */
  public void checkUsable() {
    if (closed.get()) {
      throw closedError();
    }
    health.check();
  }

  public long freeMemoryBytes() {
    return call(() -> driver.freeMemoryBytes(handle));
  }

  public List<OpenResource> openResources() {
    return resources.describeOpen();
  }

  /** Waits for the work queued on every stream so far, then frees what was waiting for it. */
  public void synchronize() {
    checkUsable();
    queues.stream().map(WorkQueue::fenceHere).toList().forEach(Fence::await);
    resources.collect();
  }

  /** Makes driver calls that need no stream. The device cannot finish closing meanwhile. */
  <T> T call(Supplier<T> calls) {
    callsInFlight.incrementAndGet();
    try {
      checkUsable();
      return calls.get();
    } catch (DriverException e) {
      throw explain(e);
    } finally {
      callsInFlight.decrementAndGet();
    }
  }

  void run(Runnable calls) {
    boolean _ =
        call(
            () -> {
              calls.run();
              return true;
            });
  }

  /** Cleans up, even after a fault. Does nothing once {@link #close} has taken that over. */
  void cleanUp(Runnable calls) {
    callsInFlight.incrementAndGet();
    try {
      if (!closed.get()) {
        calls.run();
      }
    } finally {
      callsInFlight.decrementAndGet();
    }
  }

  /** Runs a step of closing. Nobody could act on its failure, so news of one is only logged. */
  void quietly(Runnable step) {
    boolean knownToBeFaulted = health.isFaulted();
    try {
      step.run();
    } catch (DriverException e) {
      DriverException explained = explain(e);
      if (!knownToBeFaulted) {
        Log.warn("While closing: " + explained.getMessage());
      }
    }
  }

  /** Gives a backend's plain error its type. */
  DriverException explain(DriverException e) {
    if (!isUnexplained(e)) {
      return e;
    }
    if (DriverCodes.isFatal(e.code())) {
      return health.report(caps.name(), e);
    }
    if (e.code() == DriverCodes.OUT_OF_MEMORY) {
      return new DeviceOutOfMemoryException(
          caps.name() + " is out of memory. Close what is no longer needed, then try again.", e);
    }
    return e;
  }

  static boolean isUnexplained(DriverException e) {
    return e.getClass() == DriverException.class;
  }

  List<String> recentLaunches() {
    return queues.stream().flatMap(queue -> queue.recentLaunches().stream()).toList();
  }

  private IllegalStateException closedError() {
    return new IllegalStateException(
        "The device " + caps.name() + " is closed. Keep it open while anything uses it.");
  }

  /** Waits for all queued work, destroys what is left and lets go of the primary context. */
  public void close() {
    if (closed.getAndSet(true)) {
      return;
    }
    Backoff.awaitUninterruptibly(() -> callsInFlight.get() == 0);
    try {
      queues.forEach(WorkQueue::drain);
      LongCalls.run(
          () -> {
            resources.destroyAll();
            quietly(() -> driver.releaseContext(caps.ordinal()));
          });
    } finally {
      health.leave(this);
    }
  }
}

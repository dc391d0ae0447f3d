package dev.warpjar.runtime.context;

import dev.warpjar.model.DeviceCaps;
import dev.warpjar.model.DeviceFaultException;
import dev.warpjar.model.DeviceFeature;
import dev.warpjar.model.DeviceOutOfMemoryException;
import dev.warpjar.model.DriverCodes;
import dev.warpjar.model.DriverException;
import dev.warpjar.spi.Driver;
import dev.warpjar.spi.simulation.Simulator;
import dev.warpjar.spi.toolkit.LongCalls;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * One open device's hold on its driver, and the gate in front of it.
 *
 * <p>Every driver call is made either inside the gate or under a stream's lock. {@link #close}
 * refuses new ones, waits for both kinds, and only then destroys anything, so a thread that races
 * with it gets an exception and never a dead handle.
 */
public final class Context {
  public final Driver driver;
  public final DriverCaps caps;
  public final long handle;
  public final Resources resources;
  public final Meter meter = new Meter(this);

  /** Null unless the driver is the fake. */
  public final @Nullable Simulator simulator;

  private final GpuHealth health;
  private final AtomicBoolean closed = new AtomicBoolean();
  private final AtomicInteger callsInFlight = new AtomicInteger();
  private final CompletableFuture<Void> released = new CompletableFuture<>();
  private volatile @Nullable Workload workload;

  public Context(Driver driver, int ordinal, boolean tracksOrigins) {
    this.driver = driver;
    this.simulator = driver instanceof Simulator.Host host ? host.simulator() : null;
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

  public static DeviceCaps describe(Driver driver, int ordinal) {
    return DriverCaps.read(driver, ordinal);
  }

  /** Names the streams, before the first is made. */
  public void attach(Workload streams) {
    workload = streams;
  }

  public boolean isClosed() {
    return closed.get();
  }

  /** Throws if the device is closed or its GPU has faulted. */
  public void checkUsable() {
    if (closed.get()) {
      throw new IllegalStateException(
          "The device " + caps.name() + " is closed. Keep it open while anything uses it.");
    }
    health.check();
  }

  public boolean isFaulted() {
    return health.isFaulted();
  }

  /** Throws if the GPU has faulted. */
  public void checkHealthy() {
    health.check();
  }

  /** Returns the driver's interface for a feature, or refuses with a remedy. */
  public <T> T require(DeviceFeature feature, Class<T> type, String remedy) {
    if (!caps.supports(feature)) {
      throw new UnsupportedOperationException(
          "%s lacks %s through this backend. Check DeviceCaps.features(), and %s."
              .formatted(caps.name(), feature, remedy));
    }
    return driver.feature(type).orElseThrow();
  }

  public long freeMemoryBytes() {
    return call(() -> driver.freeMemoryBytes(handle));
  }

  /** Returns what withdraws the listener. */
  public Runnable onFault(Consumer<? super DeviceFaultException> listener) {
    return health.listen(this, listener);
  }

  // The gate

  /** Makes driver calls that need no stream. The device cannot finish closing meanwhile. */
  public <T> T call(Supplier<T> calls) {
    enter();
    try {
      return calls.get();
    } catch (DriverException e) {
      throw explain(e);
    } finally {
      leave();
    }
  }

  public void run(Runnable calls) {
    enter();
    try {
      calls.run();
    } catch (DriverException e) {
      throw explain(e);
    } finally {
      leave();
    }
  }

  /** Passes the gate, which {@link #leave} must follow unless this throws. */
  public void enter() {
    do {
      checkUsable(); // Outside, or threads that keep failing would keep the gate from emptying.
    } while (!tryEnter());
  }

  /**
   * Passes the gate to clean up, even after a fault; {@link #leave} must follow. Returns false once
   * {@link #close} has taken that over.
   */
  public boolean tryEnter() {
    if (closed.get()) {
      return false;
    }
    callsInFlight.incrementAndGet();
    if (closed.get()) {
      leave();
      return false;
    }
    return true;
  }

  public void leave() {
    callsInFlight.decrementAndGet();
  }

  // Errors

  /** Runs a step of closing. */
  public void quietly(Runnable step) {
    boolean knownToBeFaulted = health.isFaulted();
    try {
      step.run();
    } catch (DriverException e) {
      noteFailedCleanUp(e, knownToBeFaulted);
    }
  }

  public void noteFailedCleanUp(DriverException e) {
    noteFailedCleanUp(e, health.isFaulted());
  }

  /** Nobody could act on such a failure, so news of one is only logged. */
  private void noteFailedCleanUp(DriverException e, boolean knownToBeFaulted) {
    DriverException explained = explain(e);
    if (!knownToBeFaulted && e.code() != DriverCodes.DEVICE_LOST) {
      Log.warn("While closing: " + explained.getMessage());
    }
  }

  /** Gives a backend's plain error its type. */
  public DriverException explain(DriverException e) {
    if (!isUnexplained(e)) {
      return e;
    }
    if (DriverCodes.isFatal(e.code())) {
      return health.report(this, e);
    }
    if (e.code() == DriverCodes.OUT_OF_MEMORY) {
      return new DeviceOutOfMemoryException(
          caps.name() + " is out of memory. Close what is no longer needed, then try again.", e);
    }
    return e;
  }

  public static boolean isUnexplained(DriverException e) {
    return e.getClass() == DriverException.class;
  }

  List<String> recentLaunches() {
    Workload streams = workload;
    return streams == null ? List.of() : streams.recentLaunches();
  }

  // Closing

  /**
   * Waits for all queued work, destroys what is left and lets go of the primary context. Every
   * caller returns after that, but for a callback of the clean-up, which is itself waited for.
   */
  public void close() {
    boolean first = !closed.getAndSet(true);
    Workload streams = workload;
    if (streams != null) {
      streams.endOwnLoans();
    }
    if (CleanUp.isUnderWay(this)) {
      if (first) {
        Thread.ofPlatform().name("warpjar-close").daemon(false).start(this::release);
      }
    } else if (first) {
      release();
    } else {
      released.join();
    }
  }

  private void release() {
    try {
      Backoff.awaitUninterruptibly(() -> callsInFlight.get() == 0);
      Workload streams = workload;
      if (streams != null) {
        streams.drain();
      }
      LongCalls.run(
          () -> {
            resources.destroyAll();
            quietly(() -> driver.releaseContext(caps.ordinal()));
          });
    } finally {
      health.leave(this);
      released.complete(null);
    }
  }
}

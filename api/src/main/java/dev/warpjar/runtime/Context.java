package dev.warpjar.runtime;

import dev.warpjar.model.DeviceCaps;
import dev.warpjar.model.DeviceFaultException;
import dev.warpjar.model.DeviceFeature;
import dev.warpjar.model.DeviceOutOfMemoryException;
import dev.warpjar.model.DriverCodes;
import dev.warpjar.model.DriverException;
import dev.warpjar.model.OpenResource;
import dev.warpjar.spi.Driver;
import dev.warpjar.spi.RowCopies;
import dev.warpjar.spi.StreamPriorities;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedDeque;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * One open device's hold on its driver, and the gate in front of it.
 *
 * <p>Every driver call is made either inside {@link #call} or under a {@link WorkQueue}'s lock.
 * {@link #close} refuses new ones, waits for both kinds, and only then destroys anything, so a
 * thread that races with it gets an exception and never a dead handle.
 */
public final class Context {
  /** The timeout of a wait that has none. */
  public static final long FOR_EVER = Long.MAX_VALUE;

  final Driver driver;
  final DriverCaps caps;
  final long handle;
  final Set<WorkQueue> queues = ConcurrentHashMap.newKeySet();
  final Set<Pool> pools = ConcurrentHashMap.newKeySet();
  final Set<Recording> recordings = ConcurrentHashMap.newKeySet();
  final Deque<PinnedRange> idleReadbacks = new ConcurrentLinkedDeque<>();
  final Resources resources;
  final GpuHealth health;
  final Watcher watcher;
  final @Nullable RowCopies rowCopies;

  private final AtomicBoolean closed = new AtomicBoolean();
  private final AtomicInteger callsInFlight = new AtomicInteger();

  public Context(Driver driver, int ordinal, boolean tracksOrigins) {
    this.driver = driver;
    this.caps = DriverCaps.read(driver, ordinal);
    this.rowCopies = driver.feature(RowCopies.class).orElse(null);
    this.resources = new Resources(this, tracksOrigins);
    this.health = GpuHealth.join(caps.uuid(), this);
    this.watcher = new Watcher(health);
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

  public DeviceCaps caps() {
    return caps;
  }

  public long handle() {
    return handle;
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

  /** Returns the driver's interface for a feature, or refuses with a remedy. */
  <T> T require(DeviceFeature feature, Class<T> type, String remedy) {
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

  public int highestUrgency() {
    return call(
        () ->
            driver.feature(StreamPriorities.class).map(p -> -p.greatestPriority(handle)).orElse(0));
  }

  public List<OpenResource> openResources() {
    return resources.describeOpen();
  }

  /** Returns what withdraws the listener. */
  public Runnable onFault(Consumer<? super DeviceFaultException> listener) {
    return health.listen(this, listener);
  }

  /** Waits for the work queued on every stream so far, then frees what was waiting for it. */
  public boolean synchronize(long timeoutNanos) {
    checkUsable();
    Recording.checkNoneOnThisThread(this);
    long start = System.nanoTime();
    List<Fence> fences = new ArrayList<>();
    for (WorkQueue queue : queues) {
      Fence fence = queue.fenceWithin(timeoutNanos - (System.nanoTime() - start));
      if (fence == null) {
        return false;
      }
      fences.add(fence);
    }
    for (Fence fence : fences) {
      if (!fence.await(timeoutNanos - (System.nanoTime() - start))) {
        return false;
      }
    }
    resources.collect();
    return true;
  }

  /** Waits for a position. Returns false if the time runs out first. */
  boolean await(Timeline timeline, long position, long timeoutNanos) {
    for (long start = System.nanoTime(); !timeline.hasReached(position); ) {
      checkUsable();
      long left = timeoutNanos - (System.nanoTime() - start);
      if (left <= 0) {
        return false;
      }
      if (!Backoff.spin(start)) {
        Backoff.checkInterrupt();
        if (!Thread.currentThread().isVirtual()) {
          Backoff.park(start, left);
        } else if (watcher.await(timeline, position, left)) {
          break;
        }
      }
    }
    checkUsable();
    return true;
  }

  /** Makes driver calls that need no stream. The device cannot finish closing meanwhile. */
  <T> T call(Supplier<T> calls) {
    enter();
    try {
      return calls.get();
    } catch (DriverException e) {
      throw explain(e);
    } finally {
      leave();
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

  /** Passes the gate, which {@link #leave} must follow unless this throws. */
  void enter() {
    do {
      checkUsable(); // Outside, or threads that keep failing would keep the gate from emptying.
    } while (!tryEnter());
  }

  /**
   * Passes the gate to clean up, even after a fault; {@link #leave} must follow. Returns false once
   * {@link #close} has taken that over.
   */
  boolean tryEnter() {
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

  void leave() {
    callsInFlight.decrementAndGet();
  }

  /** Runs a step of closing. */
  void quietly(Runnable step) {
    boolean knownToBeFaulted = health.isFaulted();
    try {
      step.run();
    } catch (DriverException e) {
      noteFailedCleanUp(e, knownToBeFaulted);
    }
  }

  void noteFailedCleanUp(DriverException e) {
    noteFailedCleanUp(e, health.isFaulted());
  }

  /** Nobody could act on such a failure, so news of one is only logged. */
  private void noteFailedCleanUp(DriverException e, boolean knownToBeFaulted) {
    DriverException explained = explain(e);
    if (!knownToBeFaulted) {
      Log.warn("While closing: " + explained.getMessage());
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
    return queues.stream().flatMap(queue -> queue.recent.describe().stream()).toList();
  }

  /** Waits for all queued work, destroys what is left and lets go of the primary context. */
  public void close() {
    if (closed.getAndSet(true)) {
      return;
    }
    queues.forEach(WorkQueue::endOwnLoans);
    if (CleanUp.isUnderWay(this)) { // This thread is itself a call in flight.
      Thread.ofPlatform().name("warpjar-close").daemon(false).start(this::finishClosing);
    } else {
      finishClosing();
    }
  }

  private void finishClosing() {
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

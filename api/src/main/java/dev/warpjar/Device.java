package dev.warpjar;

import dev.warpjar.area.KernelArea;
import dev.warpjar.area.ModuleRequest;
import dev.warpjar.model.DeviceCaps;
import dev.warpjar.model.DeviceFaultException;
import dev.warpjar.model.DeviceFeature;
import dev.warpjar.model.DeviceLimit;
import dev.warpjar.model.DeviceOutOfMemoryException;
import dev.warpjar.model.ModuleLoadException;
import dev.warpjar.model.NoDeviceException;
import dev.warpjar.model.OpenResource;
import dev.warpjar.model.WarpjarException;
import dev.warpjar.runtime.BackendDiscovery;
import dev.warpjar.runtime.TuningFile;
import dev.warpjar.runtime.context.Backoff;
import dev.warpjar.runtime.context.Context;
import dev.warpjar.runtime.context.Limits;
import dev.warpjar.runtime.copy.CopyEngine;
import dev.warpjar.runtime.launch.ModuleCache;
import dev.warpjar.runtime.memory.ImportedMemory;
import dev.warpjar.runtime.memory.PinnedRange;
import dev.warpjar.runtime.memory.Pools;
import dev.warpjar.runtime.memory.Region;
import dev.warpjar.runtime.memory.StoredPointers;
import dev.warpjar.runtime.stream.StreamEvent;
import dev.warpjar.runtime.stream.Streams;
import dev.warpjar.spi.Backend;
import dev.warpjar.spi.Driver;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import java.util.function.Consumer;
import java.util.stream.IntStream;

/**
 * An open GPU. It owns everything that is made through it, and closes what is left. It works in the
 * GPU's primary context, which other CUDA libraries share.
 */
public final class Device extends Allocator implements AutoCloseable {
  private static final long LEGACY_STREAM = 1;
  private static final long PER_THREAD_STREAM = 2;

  final Context context;
  final CopyEngine copies;
  final StoredPointers pointers;

  private final Backend backend;
  private final Streams streams;
  private final Pools pools;
  private final MemoryPool pool;
  private final ModuleCache modules;
  private final Consumer<? super ModuleRequest<?>> loadListener;
  private final DeviceStream defaultStream;
  private final TuningFile tunings;

  private Device(Backend backend, Context context, DeviceOptions options) {
    this.backend = backend;
    this.context = context;
    this.streams = Streams.of(context);
    this.pools = new Pools(streams);
    this.pointers = new StoredPointers(streams);
    this.copies = new CopyEngine(streams);
    this.modules = new ModuleCache(streams, options.tierLimit(), options.forcesJit());
    this.loadListener = options.loadListener();
    this.pool =
        new MemoryPool(this, pools.create(options.memoryBudget().orElse(Long.MAX_VALUE), false));
    this.defaultStream = new DeviceStream(this, streams.newDefault());
    this.tunings = new TuningFile(options.tunings().orElse(null));
    String profile = System.getProperty("warpjar.profile", "");
    if (!profile.isBlank()) {
      ProgramProfile.start(context, Path.of(profile));
    }
  }

  /**
   * Opens the first device of {@link Backends#preferred}.
   *
   * @throws NoDeviceException with each backend's reason and remedy, if none is usable
   * @throws IllegalArgumentException if a system property of {@link DeviceOptions} is malformed
   */
  public static Device open() {
    return open(DeviceOptions.DEFAULT);
  }

  /** As {@link #open()}, with options, which may choose another device. */
  public static Device open(DeviceOptions options) {
    return open(BackendDiscovery.search().preferred(), options);
  }

  /** As {@link #open(Backend, DeviceOptions)}, with the default options. */
  public static Device open(Backend backend) {
    return open(backend, DeviceOptions.DEFAULT);
  }

  /**
   * Opens a device of this backend.
   *
   * @throws NoDeviceException if the backend is not usable, or lacks the chosen device
   */
  public static Device open(Backend backend, DeviceOptions options) {
    return open(BackendDiscovery.require(backend), options);
  }

  private static Device open(BackendDiscovery.Usable usable, DeviceOptions options) {
    Context context =
        new Context(
            usable.driver(), DeviceChoice.ordinal(usable, options), options.tracksOrigins());
    try {
      return new Device(usable.backend(), context, options);
    } catch (RuntimeException e) {
      context.close();
      throw e;
    }
  }

  /**
   * Describes the devices of a backend by ordinal, without opening any.
   *
   * @throws NoDeviceException if the backend is not usable
   */
  public static List<DeviceCaps> list(Backend backend) {
    Driver driver = BackendDiscovery.require(backend).driver();
    return IntStream.range(0, driver.deviceCount())
        .mapToObj(ordinal -> Context.describe(driver, ordinal))
        .toList();
  }

  /** Returns the backend that this device was opened through. */
  public Backend backend() {
    return backend;
  }

  /** Describes the device. */
  public DeviceCaps caps() {
    return context.caps;
  }

  /** Returns the memory that no process has allocated. */
  public long freeMemoryBytes() {
    return context.freeMemoryBytes();
  }

  /**
   * Returns a limit in bytes.
   *
   * @throws UnsupportedOperationException without {@link DeviceFeature#LIMITS}
   */
  public long limit(DeviceLimit limit) {
    return new Limits(context).get(limit);
  }

  /**
   * Changes a limit for all users of this GPU in the process. The driver may round it up, and may
   * wait for all of the GPU's work, so set it right after opening the device.
   *
   * @throws IllegalStateException if a kernel that uses the heap or the buffer has been launched
   * @throws IllegalArgumentException if no GPU has such a limit
   * @throws DeviceOutOfMemoryException if there is no room for it
   * @throws UnsupportedOperationException without {@link DeviceFeature#LIMITS}
   */
  public void setLimit(DeviceLimit limit, long bytes) {
    new Limits(context).set(limit, bytes);
  }

  /**
   * Loads the area's best variant for this device, or shares it if it is loaded. A generated
   * class's {@code load} calls this.
   *
   * @throws ModuleLoadException with the JIT log, if the driver refuses that variant
   * @throws WarpjarException if no variant runs here, or the area's files are damaged
   */
  public KernelModule load(KernelArea area) {
    KernelModule module = new KernelModule(this, modules, modules.acquire(area));
    try {
      loadListener.accept(module.request());
      return module;
    } catch (RuntimeException | Error e) {
      module.close();
      throw e;
    }
  }

  /**
   * Loads PTX text, as the area that {@link KernelArea#ofPtx} makes of it.
   *
   * @throws dev.warpjar.ptx.PtxSyntaxException with the line and column, if it is malformed
   */
  public KernelModule loadPtx(String text) {
    return load(KernelArea.ofPtx("ptx", text));
  }

  /** Returns the pool that this device's own {@code allocate} and {@code upload} methods use. */
  public MemoryPool pool() {
    return pool;
  }

  @Override
  MemoryPool source() {
    return pool;
  }

  /**
   * Creates a pool whose arrays may hold this many bytes together.
   *
   * @throws IllegalArgumentException if the budget is negative
   */
  public MemoryPool newPool(long budgetBytes) {
    return new MemoryPool(this, pools.create(DeviceOptions.checkBudget(budgetBytes), true));
  }

  /**
   * Allocates page-locked host memory, whose content is undefined until it is written.
   *
   * @throws IllegalArgumentException if the size is negative
   * @throws DeviceOutOfMemoryException if the system refuses to pin that much
   */
  public PinnedBuffer allocatePinned(long byteSize) {
    if (byteSize < 0) {
      throw new IllegalArgumentException(
          "Cannot pin " + byteSize + " bytes. Check the size for overflow.");
    }
    streams.releases.collectSome();
    return new PinnedBuffer(this, PinnedRange.allocate(streams, byteSize, true), true);
  }

  /**
   * Wraps device memory that another library allocated in this GPU's primary context. Warpjar knows
   * nothing of that library's work on it: order the two on one stream, or wait in between.
   *
   * @param whenReleased runs once the array is closed and Warpjar's work on it has ended, within a
   *     later call on this device, {@link #synchronize()} and {@link #close} at the latest
   * @throws IllegalArgumentException if the backend can tell that this is no such memory
   */
  public DeviceArray.OfByte importMemory(long address, long byteSize, Runnable whenReleased) {
    Objects.requireNonNull(whenReleased, "whenReleased");
    Region region = ImportedMemory.wrap(streams, address, byteSize, whenReleased);
    return new DeviceArray.OfByte(new ArrayView(this, region, true));
  }

  /** Returns the stream that runs work which names none. It never waits for other streams. */
  public DeviceStream defaultStream() {
    return defaultStream;
  }

  /** Creates a stream of urgency 0, as the default stream has. */
  public DeviceStream newStream() {
    return newStream(0);
  }

  /**
   * Creates a stream whose waiting blocks start before those of less urgent streams. That is a hint
   * to the scheduler and orders nothing. An urgency above {@link #highestUrgency} counts as that.
   *
   * @throws IllegalArgumentException if the urgency is negative
   */
  public DeviceStream newStream(int urgency) {
    if (urgency < 0) {
      throw new IllegalArgumentException(
          "An urgency of " + urgency + " is negative. Give 0 for the usual, and more for more.");
    }
    return new DeviceStream(this, streams.newQueue(urgency));
  }

  /** Returns the highest urgency that makes a difference, which is 0 without priorities. */
  public int highestUrgency() {
    return streams.highestUrgency();
  }

  /**
   * Wraps another library's {@code CUstream} of this GPU's primary context, where 0 is CUDA's
   * legacy default stream. The handle cannot be checked, and must stay valid until the wrapper is
   * closed. Closing the wrapper waits for the stream's work, and does not destroy it.
   *
   * @throws IllegalArgumentException for {@code CU_STREAM_PER_THREAD}
   */
  public DeviceStream importStream(long handle) {
    if (handle == PER_THREAD_STREAM && caps().supports(DeviceFeature.NATIVE_HANDLES)) {
      throw new IllegalArgumentException(
          "CU_STREAM_PER_THREAD names another stream on each thread, so no wait could cover it."
              + " Give the other library a stream of its own, and import that.");
    }
    return new DeviceStream(this, streams.wrap(handle == 0 ? LEGACY_STREAM : handle));
  }

  /** Creates an event for ordering work. */
  public DeviceEvent newEvent() {
    return new DeviceEvent(StreamEvent.create(streams, false));
  }

  /** Creates an event that also serves {@link DeviceEvent#timeSince}, and costs more to record. */
  public DeviceEvent newTimedEvent() {
    return new DeviceEvent(StreamEvent.create(streams, true));
  }

  /** Waits for the work queued so far on all of this device's streams, and no other library's. */
  public void synchronize() {
    boolean _ = synchronize(Backoff.FOR_EVER);
  }

  /** As {@link #synchronize()}. Returns false if the time runs out first; the work goes on. */
  public boolean synchronize(Duration timeout) {
    return synchronize(Deadline.nanos(timeout));
  }

  private boolean synchronize(long timeoutNanos) {
    context.checkUsable();
    copies.sendStaged();
    return streams.synchronize(timeoutNanos);
  }

  /**
   * Adds a listener for the GPU's first fatal fault, whichever device or call finds it. It runs
   * once on a thread of its own, at once if the fault is already known. CUDA reports a fault only
   * when asked, so one in work that nothing waits for is found by the next call.
   */
  public Registration onFault(Consumer<? super DeviceFaultException> listener) {
    return new Registration(context.onFault(Objects.requireNonNull(listener, "listener")));
  }

  /**
   * Lists the arrays, buffers, pools, streams, events and graphs that have not been closed, oldest
   * first.
   */
  public List<OpenResource> openResources() {
    return context.resources.describeOpen();
  }

  /** Starts to time all work on this device. Until then that costs nothing. */
  public Profile profile() {
    return new Profile(context);
  }

  /** Returns the counts of launches, copies, memory and faults. */
  public DeviceCounters counters() {
    return new DeviceCounters(context, pools);
  }

  /** Returns a tuner for the default stream. */
  public Tuner tuner() {
    return new Tuner(defaultStream, tunings);
  }

  /** Tells whether {@link #close} has been called. */
  public boolean isClosed() {
    return context.isClosed();
  }

  /**
   * Waits for queued work, then releases everything. Another thread that is using the device gets
   * an {@link IllegalStateException}, and one that closes it too returns after the release. A fault
   * that nobody has seen yet is logged. Called from a callback of {@link #importMemory} or {@link
   * DeviceStream#onDestroy}, it finishes on another thread.
   */
  @Override
  public void close() {
    context.close();
  }

  @Override
  public String toString() {
    return caps() + " through " + backend.name();
  }
}

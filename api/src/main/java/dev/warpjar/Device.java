package dev.warpjar;

import dev.warpjar.area.KernelArea;
import dev.warpjar.model.DeviceCaps;
import dev.warpjar.model.DeviceOutOfMemoryException;
import dev.warpjar.model.ModuleLoadException;
import dev.warpjar.model.NoDeviceException;
import dev.warpjar.model.OpenResource;
import dev.warpjar.model.WarpjarException;
import dev.warpjar.runtime.Allocation;
import dev.warpjar.runtime.BackendDiscovery;
import dev.warpjar.runtime.Context;
import dev.warpjar.runtime.Milestone;
import dev.warpjar.runtime.ModuleCache;
import dev.warpjar.runtime.Staging;
import dev.warpjar.runtime.WorkQueue;
import dev.warpjar.spi.Backend;
import java.lang.foreign.MemorySegment;
import java.util.List;

/**
 * An open GPU. It owns the arrays, streams, events and modules made through it, and closes those
 * that are left. It works in the GPU's primary context, which other CUDA libraries share.
 */
public final class Device implements AutoCloseable {
  final Staging staging;

  private final Backend backend;
  private final Context context;
  private final ModuleCache modules;
  private final DeviceStream defaultStream;

  private Device(Backend backend, Context context, DeviceOptions options) {
    this.backend = backend;
    this.context = context;
    this.staging = new Staging(context);
    this.modules = new ModuleCache(context, options.tierLimit());
    this.defaultStream = new DeviceStream(this, WorkQueue.create(context, false));
  }

  /**
   * Opens the first device of {@link Backends#preferred}.
   *
   * @throws NoDeviceException with each backend's reason and remedy, if none is usable
   */
  public static Device open() {
    return open(DeviceOptions.DEFAULT);
  }

  /** As {@link #open()}, with options. */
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
    int count = usable.driver().deviceCount();
    if (options.ordinal() < 0 || options.ordinal() >= count) {
      throw new NoDeviceException(
          "There is no device %d: the backend %s sees %d. Count from 0, and check CUDA_VISIBLE_DEVICES."
              .formatted(options.ordinal(), usable.backend().name(), count));
    }
    Context context = new Context(usable.driver(), options.ordinal(), options.tracksOrigins());
    try {
      return new Device(usable.backend(), context, options);
    } catch (RuntimeException e) {
      context.close();
      throw e;
    }
  }

  /** Returns the backend that this device was opened through. */
  public Backend backend() {
    return backend;
  }

  /** Describes the device. */
  public DeviceCaps caps() {
    return context.caps();
  }

  /** Returns the memory that no process has allocated. */
  public long freeMemoryBytes() {
    return context.freeMemoryBytes();
  }

  /**
   * Loads the area's best variant for this device, or shares it if it is loaded. A generated
   * class's {@code load} calls this.
   *
   * @throws ModuleLoadException with the JIT log, if the driver refuses that variant
   * @throws WarpjarException if no variant runs here, or the area's files are damaged
   */
  public KernelModule load(KernelArea area) {
    return new KernelModule(this, modules, modules.acquire(area));
  }

  /**
   * Loads PTX text, as the area that {@link KernelArea#ofPtx} makes of it.
   *
   * @throws dev.warpjar.ptx.PtxSyntaxException with the line and column, if it is malformed
   */
  public KernelModule loadPtx(String text) {
    return load(KernelArea.ofPtx("ptx", text));
  }

  /**
   * Allocates an array whose content is undefined until it is written.
   *
   * @throws IllegalArgumentException if the length is negative
   * @throws DeviceOutOfMemoryException if there is no room, even once closed arrays are freed
   */
  public DeviceArray.OfByte allocateBytes(long length) {
    return new DeviceArray.OfByte(allocate(Element.BYTE, length));
  }

  /** As {@link #allocateBytes}, for shorts. */
  public DeviceArray.OfShort allocateShorts(long length) {
    return new DeviceArray.OfShort(allocate(Element.SHORT, length));
  }

  /** As {@link #allocateBytes}, for ints. */
  public DeviceArray.OfInt allocateInts(long length) {
    return new DeviceArray.OfInt(allocate(Element.INT, length));
  }

  /** As {@link #allocateBytes}, for longs. */
  public DeviceArray.OfLong allocateLongs(long length) {
    return new DeviceArray.OfLong(allocate(Element.LONG, length));
  }

  /** As {@link #allocateBytes}, for floats. */
  public DeviceArray.OfFloat allocateFloats(long length) {
    return new DeviceArray.OfFloat(allocate(Element.FLOAT, length));
  }

  /** As {@link #allocateBytes}, for doubles. */
  public DeviceArray.OfDouble allocateDoubles(long length) {
    return new DeviceArray.OfDouble(allocate(Element.DOUBLE, length));
  }

  /** As {@link #allocateBytes}, for halves. */
  public DeviceArray.OfHalf allocateHalves(long length) {
    return new DeviceArray.OfHalf(allocate(Element.HALF, length));
  }

  /** As {@link #allocateBytes}, for bfloat16s. */
  public DeviceArray.OfBFloat16 allocateBFloat16s(long length) {
    return new DeviceArray.OfBFloat16(allocate(Element.BFLOAT16, length));
  }

  /**
   * Allocates a copy of host memory. The copy is complete on return, so any stream may use it.
   *
   * @throws DeviceOutOfMemoryException if there is no room
   */
  public DeviceArray.OfByte upload(MemorySegment source) {
    return filled(allocateBytes(source.byteSize()), source);
  }

  /** As {@link #upload(MemorySegment)}, for bytes. */
  public DeviceArray.OfByte upload(byte[] source) {
    return filled(allocateBytes(source.length), MemorySegment.ofArray(source));
  }

  /** As {@link #upload(MemorySegment)}, for shorts. */
  public DeviceArray.OfShort upload(short[] source) {
    return filled(allocateShorts(source.length), MemorySegment.ofArray(source));
  }

  /** As {@link #upload(MemorySegment)}, for ints. */
  public DeviceArray.OfInt upload(int[] source) {
    return filled(allocateInts(source.length), MemorySegment.ofArray(source));
  }

  /** As {@link #upload(MemorySegment)}, for longs. */
  public DeviceArray.OfLong upload(long[] source) {
    return filled(allocateLongs(source.length), MemorySegment.ofArray(source));
  }

  /** As {@link #upload(MemorySegment)}, for floats. */
  public DeviceArray.OfFloat upload(float[] source) {
    return filled(allocateFloats(source.length), MemorySegment.ofArray(source));
  }

  /** As {@link #upload(MemorySegment)}, for doubles. */
  public DeviceArray.OfDouble upload(double[] source) {
    return filled(allocateDoubles(source.length), MemorySegment.ofArray(source));
  }

  private ArrayView allocate(Element element, long length) {
    if (length < 0 || length > Long.MAX_VALUE / element.bytes) {
      throw new IllegalArgumentException(
          "Cannot allocate an " + element.describe(length) + ". Check the length for overflow.");
    }
    Allocation allocation =
        Allocation.create(context, length * element.bytes, element.describe(length));
    return new ArrayView(this, allocation.region(), allocation);
  }

  private static <A extends DeviceArray> A filled(A array, MemorySegment source) {
    try {
      array.copyFrom(source);
      return array;
    } catch (RuntimeException e) {
      array.close();
      throw e;
    }
  }

  /** Returns the stream that runs work which names none. It never waits for other streams. */
  public DeviceStream defaultStream() {
    return defaultStream;
  }

  /** Creates a stream. */
  public DeviceStream newStream() {
    return new DeviceStream(this, WorkQueue.create(context, true));
  }

  /** Creates an event for ordering work. */
  public DeviceEvent newEvent() {
    return new DeviceEvent(Milestone.create(context, false));
  }

  /** Creates an event that also serves {@link DeviceEvent#timeSince}, and costs more to record. */
  public DeviceEvent newTimedEvent() {
    return new DeviceEvent(Milestone.create(context, true));
  }

  /** Waits for the work queued so far on all of this device's streams, and no other library's. */
  public void synchronize() {
    context.synchronize();
  }

  /** Lists the arrays, streams and events that have not been closed, oldest first. */
  public List<OpenResource> openResources() {
    return context.openResources();
  }

  /** Tells whether {@link #close} has been called. */
  public boolean isClosed() {
    return context.isClosed();
  }

  /**
   * Waits for queued work, then releases everything. Another thread that is using the device gets
   * an {@link IllegalStateException}. A fault that nobody has seen yet is logged.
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

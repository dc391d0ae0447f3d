package dev.warpjar;

import static java.lang.foreign.ValueLayout.JAVA_LONG;

import dev.warpjar.model.DriverCodes;
import dev.warpjar.model.DriverException;
import dev.warpjar.model.FunctionAttribute;
import dev.warpjar.ptx.CudaVersion;
import dev.warpjar.spi.Backend;
import dev.warpjar.spi.DeviceAttribute;
import dev.warpjar.spi.Driver;
import dev.warpjar.spi.KernelLaunch;
import dev.warpjar.spi.Probe;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.UUID;
import java.util.function.BooleanSupplier;

/**
 * A driver with no optional feature, whose kernels end only when a test says so. It runs work when
 * polled, and remembers every use of a dead handle or of freed memory in {@link #violations}.
 */
public class ManualDriver implements Driver {
  static final long MEMORY_BYTES = 64 << 20;

  final List<String> violations = new ArrayList<>();
  final TreeMap<Long, MemorySegment> memory = new TreeMap<>();

  private final UUID uuid = UUID.randomUUID();
  private final Set<Long> handles = new HashSet<>();
  private final Map<Long, Deque<BooleanSupplier>> streams = new HashMap<>();
  private final Map<Long, boolean[]> events = new HashMap<>();
  private final Map<MemorySegment, Arena> pinned = new HashMap<>();
  private long nextAddress = 1L << 32;
  private long nextHandle = 100;
  private int sharedLimit = 48 << 10;
  private boolean kernelsHeld;
  int faultCode;

  public ManualDriver() {}

  /** Returns a backend that gives a driver. */
  public static Backend backendOf(Driver driver) {
    return new Backend() {
      @Override
      public String name() {
        return "manual";
      }

      @Override
      public int priority() {
        return 0;
      }

      @Override
      public Probe probe() {
        return new Probe.Ready(driver);
      }
    };
  }

  synchronized void holdKernels(boolean held) {
    kernelsHeld = held;
  }

  synchronized void fault(int code) {
    faultCode = code;
  }

  synchronized int liveObjects() {
    return handles.size() + memory.size() + pinned.size();
  }

  synchronized long allocatedBytes() {
    return memory.values().stream().mapToLong(MemorySegment::byteSize).sum();
  }

  synchronized int pinnedBuffers() {
    return pinned.size();
  }

  final long create() {
    handles.add(++nextHandle);
    return nextHandle;
  }

  final void destroy(long handle) {
    require(handles.remove(handle), "destroyed twice: " + handle);
  }

  final void require(boolean condition, String violation) {
    if (!condition) {
      violations.add(violation);
      throw new AssertionError(violation);
    }
  }

  void queue(long stream, BooleanSupplier step) {
    require(handles.contains(stream), "dead stream " + stream);
    streams.get(stream).add(step);
  }

  final void queueAction(long stream, Runnable action) {
    queue(
        stream,
        () -> {
          action.run();
          return true;
        });
  }

  private MemorySegment at(long address, long bytes) {
    Map.Entry<Long, MemorySegment> block = memory.floorEntry(address);
    require(
        block != null && address + bytes <= block.getKey() + block.getValue().byteSize(),
        "access to freed memory");
    return block.getValue().asSlice(address - block.getKey(), bytes);
  }

  private void advance() {
    if (faultCode != 0) {
      streams.values().forEach(Deque::clear);
      throw new DriverException(faultCode, "cuStreamQuery", "");
    }
    for (Deque<BooleanSupplier> steps : streams.values()) {
      while (!steps.isEmpty() && steps.getFirst().getAsBoolean()) {
        steps.removeFirst();
      }
    }
  }

  @Override
  public CudaVersion version() {
    return new CudaVersion(13, 0);
  }

  @Override
  public boolean acceptsCubins() {
    return true;
  }

  @Override
  public int deviceCount() {
    return 2;
  }

  @Override
  public String deviceName(int ordinal) {
    return "Manual " + ordinal;
  }

  @Override
  public UUID deviceUuid(int ordinal) {
    return new UUID(uuid.getMostSignificantBits(), ordinal);
  }

  @Override
  public long deviceMemoryBytes(int ordinal) {
    return MEMORY_BYTES;
  }

  @Override
  public int deviceAttribute(int ordinal, DeviceAttribute attribute) {
    return switch (attribute) {
      case COMPUTE_CAPABILITY_MAJOR -> 8;
      case COMPUTE_CAPABILITY_MINOR -> 6;
      case WARP_SIZE -> 32;
      case INTEGRATED -> 0;
      case MAX_SHARED_MEMORY_PER_BLOCK_OPTIN -> 100 << 10;
      default -> 1024;
    };
  }

  @Override
  public long retainContext(int ordinal) {
    return ordinal + 1L;
  }

  @Override
  public void releaseContext(int ordinal) {}

  @Override
  public synchronized long allocate(long context, long bytes) {
    if (bytes > freeMemoryBytes(context)) {
      throw new DriverException(DriverCodes.OUT_OF_MEMORY, "cuMemAlloc", "");
    }
    long address = nextAddress;
    nextAddress += Math.ceilDiv(bytes, 256) * 256;
    memory.put(address, MemorySegment.ofArray(new byte[(int) bytes]));
    return address;
  }

  @Override
  public synchronized void free(long context, long address) {
    require(memory.remove(address) != null, "freed twice");
  }

  @Override
  public long freeMemoryBytes(long context) {
    return MEMORY_BYTES - allocatedBytes();
  }

  @Override
  @SuppressWarnings("MustBeClosedChecker") // freePinned closes it.
  public synchronized MemorySegment allocatePinned(long context, long bytes) {
    Arena arena = Arena.ofShared();
    MemorySegment segment = arena.allocate(bytes, 8);
    pinned.put(segment, arena);
    return segment;
  }

  @Override
  public synchronized void freePinned(long context, MemorySegment segment) {
    pinned.remove(segment).close();
  }

  @Override
  public synchronized void copyToDevice(
      long context, long stream, long address, MemorySegment host, long offset, long bytes) {
    queueAction(stream, () -> at(address, bytes).copyFrom(host.asSlice(offset, bytes)));
  }

  @Override
  public synchronized void copyToHost(
      long context, long stream, long address, MemorySegment host, long offset, long bytes) {
    queueAction(stream, () -> host.asSlice(offset, bytes).copyFrom(at(address, bytes)));
  }

  @Override
  public synchronized void copyOnDevice(long context, long stream, long to, long from, long bytes) {
    queueAction(stream, () -> at(to, bytes).copyFrom(at(from, bytes)));
  }

  @Override
  public synchronized void fill(
      long context, long stream, long address, long bits, int elementBytes, long count) {
    MemorySegment element = MemorySegment.ofArray(new long[] {bits}).asSlice(0, elementBytes);
    queueAction(
        stream,
        () -> {
          for (long i = 0; i < count; i++) {
            at(address + i * elementBytes, elementBytes).copyFrom(element);
          }
        });
  }

  @Override
  public synchronized long loadModule(long context, byte[] image) {
    return create();
  }

  @Override
  public synchronized void unloadModule(long context, long module) {
    destroy(module);
  }

  @Override
  public long function(long context, long module, String name) {
    return module;
  }

  @Override
  public Variable variable(long context, long module, String name) {
    throw new DriverException(DriverCodes.NOT_FOUND, "cuModuleGetGlobal", "");
  }

  @Override
  public int functionAttribute(long context, long function, FunctionAttribute attribute) {
    return switch (attribute) {
      case MAX_THREADS_PER_BLOCK -> 1024;
      case MAX_DYNAMIC_SHARED_SIZE_BYTES -> sharedLimit;
      default -> 0;
    };
  }

  @Override
  public void setFunctionAttribute(
      long context, long function, FunctionAttribute attribute, int value) {
    sharedLimit = value;
  }

  @Override
  public int residentBlocks(long context, long function, int blockThreads, int sharedBytes) {
    return 1024 / blockThreads;
  }

  /** Queues {@link Fixture#PTX}'s kernel, which stores its second argument through its first. */
  @Override
  public synchronized void launch(long context, long stream, long function, KernelLaunch launch) {
    if (launch.block().count() > 1024 || launch.sharedBytes() > sharedLimit) {
      throw new DriverException(DriverCodes.INVALID_VALUE, "cuLaunchKernel", "");
    }
    long address = launch.argument(0).get(JAVA_LONG, 0);
    MemorySegment value = MemorySegment.ofArray(new int[1]).copyFrom(launch.argument(1));
    queue(
        stream,
        () -> {
          if (!kernelsHeld) {
            require(handles.contains(function), "unloaded code");
            at(address, Integer.BYTES).copyFrom(value);
          }
          return !kernelsHeld;
        });
  }

  @Override
  public synchronized long createStream(long context) {
    long stream = create();
    streams.put(stream, new ArrayDeque<>());
    return stream;
  }

  @Override
  public synchronized void destroyStream(long context, long stream) {
    destroy(stream);
    require(streams.remove(stream).isEmpty() || faultCode != 0, "destroyed a busy stream");
  }

  @Override
  public synchronized boolean isStreamDone(long context, long stream) {
    require(handles.contains(stream), "dead stream " + stream);
    advance();
    return streams.get(stream).isEmpty();
  }

  @Override
  public synchronized long createEvent(long context, boolean timed) {
    long event = create();
    events.put(event, new boolean[] {true});
    return event;
  }

  @Override
  public synchronized void destroyEvent(long context, long event) {
    destroy(event);
    events.remove(event);
  }

  @Override
  public synchronized void recordEvent(long context, long stream, long event) {
    require(handles.contains(event), "dead event " + event);
    boolean[] done = {false};
    events.put(event, done);
    queueAction(stream, () -> done[0] = true);
  }

  @Override
  public synchronized void waitForEvent(long context, long stream, long event) {
    boolean[] done = events.get(event);
    queue(stream, () -> done[0]);
  }

  @Override
  public synchronized boolean isEventDone(long context, long event) {
    require(handles.contains(event), "dead event " + event);
    advance();
    return events.get(event)[0];
  }

  @Override
  public float elapsedMillis(long context, long start, long end) {
    return end - start;
  }
}

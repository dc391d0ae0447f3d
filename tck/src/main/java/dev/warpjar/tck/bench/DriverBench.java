package dev.warpjar.tck.bench;

import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;
import static org.junit.jupiter.api.Assertions.fail;
import static org.junit.jupiter.api.Assumptions.abort;

import dev.warpjar.Launch;
import dev.warpjar.area.KernelArea;
import dev.warpjar.area.ModuleRequest;
import dev.warpjar.ptx.ComputeCapability;
import dev.warpjar.ptx.KernelSignature;
import dev.warpjar.ptx.PtxSummary;
import dev.warpjar.spi.DeviceAttribute;
import dev.warpjar.spi.Driver;
import dev.warpjar.tck.kernels.Probes;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BiConsumer;
import java.util.function.BooleanSupplier;

/**
 * A device, reached through the driver alone. A rule that takes one is the backend's. All that it
 * makes here is given back when it ends.
 */
public final class DriverBench implements AutoCloseable {
  public static final Launch ONE_THREAD = Launch.of(1, 1);

  private static final int SPINS_BEFORE_PARKING = 200;
  private static final long PARK_NANOS = 100_000;

  public final Subject subject;
  public final Driver driver;
  public final int ordinal;
  public final long context;

  /** The stream of the methods that wait for their work. */
  public final long stream;

  private final Belongings belongings = new Belongings();
  private final List<Gate> gates = new CopyOnWriteArrayList<>();
  private final List<Long> streams = new CopyOnWriteArrayList<>();
  private final Queue<Object> kept = new ConcurrentLinkedQueue<>();
  private final Map<KernelArea, RawModule> modules = new HashMap<>();
  private MemorySegment staging = MemorySegment.NULL;
  private long openFlag;
  private long captureStream;
  private volatile boolean timedOut;

  public DriverBench(Subject subject) {
    this(subject, 0);
  }

  /** Reaches another device than the first. */
  public DriverBench(Subject subject, int ordinal) {
    this.ordinal = ordinal;
    this.subject = subject;
    this.driver = subject.driver();
    this.context = driver.retainContext(ordinal);
    atEnd(() -> driver.releaseContext(ordinal));
    this.stream = newStream();
  }

  /** Runs a step once the rule has ended and its streams are idle, before those given earlier. */
  public void atEnd(Runnable release) {
    belongings.add(release);
  }

  <T> T keep(T object) {
    kept.add(object);
    return object;
  }

  /** Returns the device at the other end of the list, which may be this one. */
  public int otherOrdinal() {
    return ordinal == 0 ? driver.deviceCount() - 1 : 0;
  }

  public int attribute(DeviceAttribute attribute) {
    return driver.deviceAttribute(ordinal, attribute);
  }

  public ComputeCapability capability() {
    return new ComputeCapability(
        attribute(DeviceAttribute.COMPUTE_CAPABILITY_MAJOR),
        attribute(DeviceAttribute.COMPUTE_CAPABILITY_MINOR));
  }

  /** Runs a test for each way, on a new bench: none of them meets another's state or streams. */
  public <W extends Way> void afresh(List<W> ways, BiConsumer<DriverBench, W> test) {
    Way.tryEach(
        ways,
        way -> {
          try (DriverBench own = new DriverBench(subject, ordinal)) {
            test.accept(own, way);
          }
        });
  }

  public boolean has(Class<?> feature) {
    return driver.feature(feature).isPresent();
  }

  /** Tells whether the driver has a feature, and the device the attribute that it needs. */
  public boolean has(Class<?> feature, DeviceAttribute needed) {
    return has(feature) && attribute(needed) != 0;
  }

  public long freeBytes() {
    return driver.freeMemoryBytes(context);
  }

  /** Returns an optional feature, or skips the rule. */
  public <T> T feature(Class<T> type) {
    return driver.feature(type).orElseGet(() -> abort("the driver has no " + type.getSimpleName()));
  }

  public long allocate(long bytes) {
    long address = driver.allocate(context, bytes);
    atEnd(() -> driver.free(context, address));
    return address;
  }

  public MemorySegment pinned(long bytes) {
    MemorySegment pinned = driver.allocatePinned(context, bytes);
    atEnd(() -> driver.freePinned(context, pinned));
    return pinned;
  }

  /** Returns the address of a copy of these values. */
  public long ints(int... values) {
    long address = allocate((long) values.length * Integer.BYTES);
    write(address, MemorySegment.ofArray(values));
    return address;
  }

  public synchronized void write(long address, MemorySegment source) {
    MemorySegment pinned = staging(source.byteSize()).copyFrom(source);
    driver.copyToDevice(context, stream, address, pinned, 0, source.byteSize());
    await(stream);
  }

  public synchronized MemorySegment read(long address, long bytes) {
    MemorySegment pinned = staging(bytes);
    driver.copyToHost(context, stream, address, pinned, 0, bytes);
    await(stream);
    return Arena.ofAuto().allocate(bytes, Long.BYTES).copyFrom(pinned.asSlice(0, bytes));
  }

  public int readInt(long address) {
    return readInts(address, 1)[0];
  }

  public int[] readInts(long address, int count) {
    return read(address, (long) count * Integer.BYTES).toArray(JAVA_INT);
  }

  public long[] readLongs(long address, int count) {
    return read(address, (long) count * Long.BYTES).toArray(JAVA_LONG);
  }

  private MemorySegment staging(long bytes) {
    if (staging.byteSize() < bytes) {
      staging = pinned(Math.max(bytes, 4096));
    }
    return staging;
  }

  /** Loads an area's best variant, as a cubin where the driver takes one. */
  public RawModule load(KernelArea area) {
    ModuleRequest<?> best = area.ptx().driverRequest(area, capability()).orElseThrow();
    return load(
        area.kernels(),
        driver.acceptsCubins() && best.cubin().isPresent()
            ? best.read()
            : Kernels.image(area.ptx().embedded(best.tier()).orElseThrow().text()));
  }

  public RawModule load(List<KernelSignature> kernels, byte[] image) {
    long module = driver.loadModule(context, image);
    atEnd(() -> driver.unloadModule(context, module));
    return new RawModule(this, kernels, module);
  }

  /** Loads PTX. */
  public RawModule load(String ptx) {
    return load(PtxSummary.parse(ptx).kernels(), Kernels.image(ptx));
  }

  /** Returns the bench's one module of an area. */
  public synchronized RawModule module(KernelArea area) {
    return modules.computeIfAbsent(area, this::load);
  }

  /** Returns a kernel of {@code probes.cu}. */
  public RawKernel probe(String name) {
    return module(Probes.AREA).kernel(name);
  }

  /** Queues a kernel that appends a decimal digit to the int at an address. */
  public void append(long onStream, long address, int digit) {
    probe("append").launch(onStream, ONE_THREAD, 1, address, digit);
  }

  public long newStream() {
    long created = driver.createStream(context);
    streams.add(created);
    atEnd(() -> driver.destroyStream(context, created));
    return created;
  }

  synchronized long captureStream() {
    if (captureStream == 0) {
      captureStream = newStream();
    }
    return captureStream;
  }

  public long newEvent(boolean timed) {
    long event = driver.createEvent(context, timed);
    atEnd(() -> driver.destroyEvent(context, event));
    return event;
  }

  /** Returns a gate that holds nothing yet. */
  public Gate newGate() {
    RawKernel _ = probe("append");
    Gate gate = new Gate(this);
    gates.add(gate);
    gate.letOthersRun();
    return gate;
  }

  /** Holds a stream until the gate is opened. */
  public Gate hold(long heldStream) {
    Gate gate = newGate();
    probe("gate").launch(heldStream, ONE_THREAD, gate.flag());
    return gate;
  }

  synchronized long openFlag() {
    if (openFlag == 0) {
      openFlag = ints(1);
    }
    return openFlag;
  }

  public boolean isDone(long someStream) {
    return driver.isStreamDone(context, someStream);
  }

  public void await(long someStream) {
    await("the stream's work has ended", () -> isDone(someStream));
  }

  public void awaitEvent(long event) {
    await("the event is done", () -> driver.isEventDone(context, event));
  }

  /** Polls for something that must happen, and fails the rule if it does not. */
  public void await(String what, BooleanSupplier condition) {
    // What follows a wait in vain is the cleaning up, which need not be as patient again.
    Duration patience = subject.patience().dividedBy(timedOut ? 20 : 1);
    long start = System.nanoTime();
    for (long polls = 0; !condition.getAsBoolean(); polls++) {
      if (System.nanoTime() - start > patience.toNanos()) {
        timedOut = true;
        fail("Waited in vain for %d ms until %s".formatted(patience.toMillis(), what));
      }
      if (polls > SPINS_BEFORE_PARKING) {
        LockSupport.parkNanos(PARK_NANOS);
      }
    }
  }

  /** Lets every stream run to its end. */
  void openGates() {
    Belongings steps = new Belongings();
    gates.forEach(gate -> steps.add(gate::open));
    steps.release();
  }

  @Override
  public void close() {
    streams.forEach(each -> atEnd(() -> await(each)));
    atEnd(this::openGates);
    belongings.release();
  }
}

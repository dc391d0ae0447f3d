package dev.warpjar.backend.fake.driver;

import dev.warpjar.backend.fake.machine.Findings;
import dev.warpjar.backend.fake.machine.GridRequest;
import dev.warpjar.backend.fake.machine.LoopConditions;
import dev.warpjar.backend.fake.machine.Machine;
import dev.warpjar.backend.fake.machine.Settings;
import dev.warpjar.backend.fake.memory.AddressSpace;
import dev.warpjar.backend.fake.memory.Allocation;
import dev.warpjar.backend.fake.memory.DeviceHeap;
import dev.warpjar.fake.DeviceProfile;
import dev.warpjar.model.DeviceLimit;
import dev.warpjar.model.DriverCodes;
import dev.warpjar.model.DriverException;
import dev.warpjar.model.FunctionAttribute;
import dev.warpjar.ptx.CudaVersion;
import dev.warpjar.ptx.syntax.Variable;
import dev.warpjar.spi.ContextLimits;
import dev.warpjar.spi.CooperativeLauncher;
import dev.warpjar.spi.DeviceAttribute;
import dev.warpjar.spi.Driver;
import dev.warpjar.spi.KernelLaunch;
import dev.warpjar.spi.simulation.Simulator;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.SplittableRandom;
import java.util.UUID;
import java.util.concurrent.Executor;
import java.util.concurrent.SynchronousQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;

/**
 * The driver of one backend's simulated devices. A context is its device's ordinal plus a constant.
 */
public final class FakeDriver
    implements Driver, CooperativeLauncher, ContextLimits, Simulator.Host {
  private static final long FIRST_CONTEXT = Handles.WIDE - (1L << 32);

  final Handles handles = new Handles();
  final AddressSpace addresses = new AddressSpace();
  final Scheduler scheduler;
  final Launches launches;
  final InjectedFaults faults;

  private final List<FakeDevice> devices = new ArrayList<>();
  private final PinnedMemory pinnedMemory = new PinnedMemory(this);
  private final Captures captures = new Captures(this);
  private final ReusedBlocks reusedBlocks = new ReusedBlocks(this);
  private final List<Object> features =
      List.of(
          this,
          pinnedMemory,
          captures,
          new FakeGraphs(this, captures),
          reusedBlocks,
          new FakePools(this),
          new FakeClusters(this),
          new FakeTensorMaps(this),
          new ForeignMemory(this));
  private final Simulation simulation;
  private final CudaVersion version;

  public FakeDriver(
      List<DeviceProfile> profiles,
      CudaVersion version,
      Settings settings,
      InjectedFaults faults,
      Findings findings) {
    this.version = version;
    this.faults = faults;
    simulation = new Simulation(this, settings.strict());
    var shuffle =
        settings.seed().isPresent() ? new SplittableRandom(settings.seed().getAsLong()) : null;
    scheduler = new Scheduler(shuffle);
    launches = new Launches(faults);
    // Idle helpers end by themselves, so a backend needs no closing.
    Executor helpers =
        new ThreadPoolExecutor(
            0,
            Integer.MAX_VALUE,
            1,
            TimeUnit.SECONDS,
            new SynchronousQueue<>(),
            Thread.ofPlatform().daemon().name("warpjar-fake-", 1).factory());
    AtomicLong activity = new AtomicLong();
    for (DeviceProfile profile : profiles) {
      DeviceHeap heap = new DeviceHeap(addresses);
      devices.add(
          new FakeDevice(
              new Machine(
                  profile,
                  settings,
                  addresses,
                  heap,
                  new LoopConditions(),
                  findings,
                  activity,
                  helpers,
                  shuffle)));
    }
  }

  private FakeDevice device(long ordinal) {
    if (ordinal < 0 || ordinal >= devices.size()) {
      throw new DriverException(DriverCodes.INVALID_DEVICE, "cuDeviceGet", "");
    }
    return devices.get((int) ordinal);
  }

  /** Returns a context's device, or throws its fault. */
  FakeDevice usable(long context, String call) {
    FakeDevice device = device(context - FIRST_CONTEXT);
    device.check(call);
    return device;
  }

  <T> T find(long context, long handle, Class<T> type, String call) {
    FakeDevice device = usable(context, call);
    T found = handles.get(handle, type, call);
    FakeDevice owner =
        switch (found) {
          case FakeStream stream -> stream.device;
          case FakeModule module -> module.device;
          case FakeKernel kernel -> kernel.module.device;
          default -> device;
        };
    if (owner != device) {
      throw new DriverException(DriverCodes.INVALID_HANDLE, call, "it belongs to another device");
    }
    return found;
  }

  void enqueue(long context, long stream, String call, Command command) {
    FakeStream queue = find(context, stream, FakeStream.class, call);
    if (!captures.tryRecord(stream, command)) {
      scheduler.enqueue(queue, command);
    }
  }

  @Override
  public <T> Optional<T> feature(Class<T> type) {
    return features.stream().filter(type::isInstance).map(type::cast).findFirst();
  }

  @Override
  public Simulator simulator() {
    return simulation;
  }

  @Override
  public CudaVersion version() {
    return version;
  }

  @Override
  public boolean acceptsCubins() {
    return false;
  }

  @Override
  public int deviceCount() {
    return devices.size();
  }

  @Override
  public String deviceName(int ordinal) {
    return device(ordinal).machine.profile().name();
  }

  @Override
  public UUID deviceUuid(int ordinal) {
    return device(ordinal).uuid;
  }

  @Override
  public long deviceMemoryBytes(int ordinal) {
    return device(ordinal).machine.profile().memoryBytes();
  }

  @Override
  public int deviceAttribute(int ordinal, DeviceAttribute attribute) {
    return device(ordinal).machine.profile().attribute(attribute);
  }

  @Override
  public long retainContext(int ordinal) {
    device(ordinal);
    return FIRST_CONTEXT + ordinal;
  }

  @Override
  public void releaseContext(int ordinal) {
    device(ordinal);
  }

  @Override
  public long allocate(long context, long bytes) {
    FakeDevice device = usable(context, "cuMemAlloc");
    if (bytes <= 0) {
      throw new DriverException(DriverCodes.INVALID_VALUE, "cuMemAlloc", "");
    }
    faults.countAllocation(bytes, bytes, "cuMemAlloc");
    return device.allocate(bytes, Allocation.Origin.HOST, "", "cuMemAlloc").address;
  }

  @Override
  public void free(long context, long address) {
    FakeDevice device = device(context - FIRST_CONTEXT);
    device.free(device.block(address, "cuMemFree"));
    reusedBlocks.onFree(address);
  }

  @Override
  public long limit(long context, DeviceLimit limit) {
    return usable(context, "cuCtxGetLimit").limits.get(limit);
  }

  @Override
  public void setLimit(long context, DeviceLimit limit, long bytes) {
    usable(context, "cuCtxSetLimit").limits.set(limit, bytes);
  }

  @Override
  public long freeMemoryBytes(long context) {
    return usable(context, "cuMemGetInfo").freeBytes();
  }

  @Override
  public MemorySegment allocatePinned(long context, long bytes) {
    usable(context, "cuMemHostAlloc");
    return pinnedMemory.allocate(bytes);
  }

  @Override
  public void freePinned(long context, MemorySegment pinned) {
    pinnedMemory.free(pinned);
  }

  @Override
  public void copyToDevice(
      long context, long stream, long address, MemorySegment pinned, long offset, long bytes) {
    enqueue(
        context,
        stream,
        "cuMemcpyHtoDAsync",
        Copies.toDevice(address, pinnedMemory.range(pinned, offset, bytes)));
  }

  @Override
  public void copyToHost(
      long context, long stream, long address, MemorySegment pinned, long offset, long bytes) {
    enqueue(
        context,
        stream,
        "cuMemcpyDtoHAsync",
        Copies.toHost(address, pinnedMemory.range(pinned, offset, bytes)));
  }

  @Override
  public void copyOnDevice(long context, long stream, long destination, long source, long bytes) {
    enqueue(context, stream, "cuMemcpyDtoDAsync", Copies.onDevice(destination, source, bytes));
  }

  @Override
  public void fill(
      long context, long stream, long address, long bits, int elementBytes, long count) {
    enqueue(context, stream, "cuMemsetAsync", Copies.fill(address, bits, elementBytes, count));
  }

  @Override
  public long loadModule(long context, byte[] image) {
    FakeDevice device = usable(context, FakeModule.LOAD);
    if (faults.modules.failsNext()) {
      throw new DriverException(
          DriverCodes.INVALID_PTX, FakeModule.LOAD, "refuseModule asked for it");
    }
    return handles.add(FakeModule.load(device, image, version));
  }

  @Override
  public void unloadModule(long context, long module) {
    FakeModule unloaded = handles.remove(module, FakeModule.class, "cuModuleUnload");
    unloaded
        .kernels
        .values()
        .forEach(kernel -> handles.remove(kernel, FakeKernel.class, "cuModuleUnload"));
    unloaded.unload();
  }

  @Override
  public long function(long context, long module, String name) {
    String call = "cuModuleGetFunction";
    FakeModule owner = find(context, module, FakeModule.class, call);
    var routine = owner.image.kernel(name).orElseThrow(() -> notFound(call));
    return owner.kernels.computeIfAbsent(name, _ -> handles.add(new FakeKernel(owner, routine)));
  }

  @Override
  public Variable variable(long context, long module, String name) {
    String call = "cuModuleGetGlobal";
    Allocation place =
        find(context, module, FakeModule.class, call)
            .image
            .variable(name)
            .orElseThrow(() -> notFound(call));
    return new Variable(place.address, place.size);
  }

  private static DriverException notFound(String call) {
    return new DriverException(DriverCodes.NOT_FOUND, call, "");
  }

  @Override
  public int functionAttribute(long context, long function, FunctionAttribute attribute) {
    return find(context, function, FakeKernel.class, "cuFuncGetAttribute").attribute(attribute);
  }

  @Override
  public void setFunctionAttribute(
      long context, long function, FunctionAttribute attribute, int value) {
    find(context, function, FakeKernel.class, "cuFuncSetAttribute").setAttribute(attribute, value);
  }

  @Override
  public int residentBlocks(long context, long function, int blockThreads, int sharedBytes) {
    String call = "cuOccupancyMaxActiveBlocksPerMultiprocessor";
    if (blockThreads <= 0 || sharedBytes < 0) {
      throw new DriverException(DriverCodes.INVALID_VALUE, call, "");
    }
    return find(context, function, FakeKernel.class, call)
        .residentBlocks(blockThreads, sharedBytes);
  }

  @Override
  public void launch(long context, long stream, long function, KernelLaunch launch) {
    launch(context, stream, function, launch, GridRequest.Manner.PLAIN, "cuLaunchKernel");
  }

  void launch(
      long context,
      long stream,
      long function,
      KernelLaunch launch,
      GridRequest.Manner manner,
      String call) {
    FakeKernel kernel = find(context, function, FakeKernel.class, call);
    enqueue(context, stream, call, launches.prepare(kernel, launch, manner, call));
  }

  @Override
  public void launchCooperative(long context, long stream, long function, KernelLaunch launch) {
    launch(
        context,
        stream,
        function,
        launch,
        new GridRequest.Manner(true, null, false),
        "cuLaunchCooperativeKernel");
  }

  @Override
  public long createStream(long context) {
    return handles.add(scheduler.newStream(usable(context, "cuStreamCreate")));
  }

  @Override
  public void destroyStream(long context, long stream) {
    handles.remove(stream, FakeStream.class, "cuStreamDestroy");
  }

  @Override
  public boolean isStreamDone(long context, long stream) {
    FakeStream queue = find(context, stream, FakeStream.class, "cuStreamQuery");
    boolean done = scheduler.poll(queue, () -> queue.backlog() == 0);
    queue.device.check("cuStreamQuery");
    if (done) {
      scheduler.observe(queue.work());
    }
    return done;
  }

  @Override
  public long createEvent(long context, boolean timed) {
    usable(context, "cuEventCreate");
    return handles.add(new FakeEvent(timed));
  }

  @Override
  public void destroyEvent(long context, long event) {
    handles.remove(event, FakeEvent.class, "cuEventDestroy");
  }

  @Override
  public void recordEvent(long context, long stream, long event) {
    FakeStream queue = find(context, stream, FakeStream.class, "cuEventRecord");
    scheduler.enqueue(queue, handles.get(event, FakeEvent.class, "cuEventRecord").recordOn(queue));
  }

  @Override
  public void waitForEvent(long context, long stream, long event) {
    FakeEvent.Mark mark = find(context, event, FakeEvent.class, "cuStreamWaitEvent").mark();
    if (mark != null) {
      enqueue(context, stream, "cuStreamWaitEvent", mark);
    }
  }

  @Override
  public boolean isEventDone(long context, long event) {
    FakeEvent.Mark mark = find(context, event, FakeEvent.class, "cuEventQuery").mark();
    if (mark == null) {
      return true;
    }
    boolean done = scheduler.poll(mark.stream, mark::isPassed);
    mark.stream.device.check("cuEventQuery");
    if (done) {
      scheduler.observe(mark.work());
    }
    return done;
  }

  @Override
  public float elapsedMillis(long context, long start, long end) {
    String call = "cuEventElapsedTime";
    return find(context, end, FakeEvent.class, call)
        .millisSince(handles.get(start, FakeEvent.class, call));
  }
}

package dev.warpjar.tck.bench;

import dev.warpjar.Device;
import dev.warpjar.DeviceArray;
import dev.warpjar.DeviceOptions;
import dev.warpjar.DeviceStream;
import dev.warpjar.Kernel;
import dev.warpjar.Launch;
import dev.warpjar.spi.Backend;
import dev.warpjar.spi.Driver;
import dev.warpjar.spi.Probe;
import dev.warpjar.tck.kernels.Probes;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Devices on the backend, with a {@link Spy} in front of its driver. A rule that takes one is the
 * api's.
 */
public final class ApiBench implements AutoCloseable {
  /** The device that the {@link DriverBench} is on, whatever the system properties choose. */
  public static final DeviceOptions FIRST_DEVICE = DeviceOptions.DEFAULT.withOrdinal(0);

  private static final int POLLS_OF_A_WAIT = 20;

  public final DriverBench raw;
  public final Spy spy = new Spy();

  /** The backend under test, as the spy shows it. */
  public final Backend backend;

  private final List<Device> devices = new CopyOnWriteArrayList<>();
  private final Map<String, Kernel> probes = new ConcurrentHashMap<>();
  private @Nullable Device device;

  public ApiBench(DriverBench raw) {
    this.raw = raw;
    Backend real = raw.subject.backend();
    Driver watched = spy.around(raw.driver);
    this.backend = new StubBackend(real.name(), real.priority(), () -> new Probe.Ready(watched));
  }

  /** Returns the rule's device, which is opened on first use. */
  public synchronized Device device() {
    if (device == null) {
      device = open(FIRST_DEVICE);
    }
    return device;
  }

  /** Opens a further device. */
  public Device open(DeviceOptions options) {
    Device opened = Device.open(backend, options);
    devices.add(opened);
    return opened;
  }

  /** Returns a kernel of {@code probes.cu} on {@link #device}. */
  public Kernel probe(String name) {
    return probes.computeIfAbsent(name, _ -> device().load(Probes.AREA).kernel(name));
  }

  public DeviceArray.OfInt ints(int... values) {
    return raw.keep(device().upload(values)); // Its device closes it.
  }

  /** Queues a kernel that appends a decimal digit to each value. */
  public void append(DeviceStream stream, DeviceArray.OfInt values, int digit) {
    int count = Math.toIntExact(values.length());
    probe("append").launch(Launch.of(Math.ceilDiv(count, 32), 32).on(stream), count, values, digit);
  }

  /** Holds a stream of {@link #device} until the gate is opened. */
  public Gate hold(DeviceStream stream) {
    Kernel _ = probe("append");
    Gate gate = raw.newGate();
    probe("gate").launch(DriverBench.ONE_THREAD.on(stream), gate.flag());
    return gate;
  }

  /** Opens gates only once the api has been seen to wait, by asking again and again. */
  public void openWhenAwaited(Gate... gates) {
    AtomicInteger polls = new AtomicInteger();
    spy.onUnfinishedPoll(
        () -> {
          if (polls.incrementAndGet() == POLLS_OF_A_WAIT) {
            Stream.of(gates).forEach(Gate::open);
          }
        });
  }

  @Override
  public void close() {
    try {
      raw.openGates();
    } finally {
      devices.forEach(Device::close);
    }
    spy.assertPromisesKept();
  }
}

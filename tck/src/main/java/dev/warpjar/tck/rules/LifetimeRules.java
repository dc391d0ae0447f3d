package dev.warpjar.tck.rules;

import static dev.warpjar.tck.bench.DriverBench.ONE_THREAD;
import static dev.warpjar.tck.rules.Checks.assertRejected;
import static dev.warpjar.tck.rules.Checks.inParallel;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertNotEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.warpjar.Device;
import dev.warpjar.DeviceArray;
import dev.warpjar.DeviceEvent;
import dev.warpjar.DeviceStream;
import dev.warpjar.Kernel;
import dev.warpjar.KernelModule;
import dev.warpjar.model.OpenResource;
import dev.warpjar.spi.Driver;
import dev.warpjar.tck.bench.ApiBench;
import dev.warpjar.tck.bench.DriverBench;
import dev.warpjar.tck.bench.Gate;
import dev.warpjar.tck.bench.Kernels;
import dev.warpjar.tck.bench.RawKernel;
import dev.warpjar.tck.kernels.Probes;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.function.Executable;

/** Section 11: who owns what, and what closing means. */
public final class LifetimeRules {
  private LifetimeRules() {}

  @Rule(
      id = "11.1",
      title = "Giving one handle back leaves the others working",
      calls = "destroyStream destroyEvent unloadModule free")
  public static void separateHandles(DriverBench bench) {
    Driver driver = bench.driver;
    long context = bench.context;
    long value = bench.ints(4);
    long event = bench.newEvent(false);
    RawKernel _ = bench.probe("append");
    long otherStream = driver.createStream(context);
    long otherEvent = driver.createEvent(context, false);
    long otherModule = driver.loadModule(context, Kernels.image(Kernels.answering(1)));
    assertFalse(List.of(0L, bench.stream).contains(otherStream), "a stream is zero or another's");
    assertFalse(List.of(0L, event).contains(otherEvent), "an event is zero or another's");
    assertNotEquals(0, otherModule);
    driver.destroyStream(context, otherStream);
    driver.destroyEvent(context, otherEvent);
    driver.unloadModule(context, otherModule);
    driver.free(context, driver.allocate(context, 4));
    bench.append(bench.stream, value, 2);
    driver.recordEvent(context, bench.stream, event);
    bench.awaitEvent(event);
    assertEquals(42, bench.readInt(value));
  }

  @Rule(id = "11.2", title = "Closing twice does nothing")
  public static void closeTwice(ApiBench bench) throws Exception {
    Device device = bench.device();
    List<AutoCloseable> owned =
        List.of(bench.ints(1), device.newStream(), device.newEvent(), device.load(Probes.AREA));
    for (AutoCloseable each : owned) {
      each.close();
      each.close();
    }
    device.close();
    Map<String, Integer> before = bench.spy.allCalls();
    device.close();
    for (AutoCloseable each : owned) {
      each.close();
    }
    assertEquals(before, bench.spy.allCalls());
  }

  @Rule(id = "11.3", title = "Use after close throws and never reaches the driver")
  public static void useAfterClose(ApiBench bench) {
    Device device = bench.device();
    DeviceArray.OfInt array = bench.ints(1, 2);
    DeviceArray.OfInt slice = array.slice(0, 1);
    DeviceArray.OfInt open = bench.ints(1);
    DeviceStream stream = device.newStream();
    DeviceEvent event = device.newEvent();
    KernelModule module = device.loadPtx(Kernels.answering(1));
    Kernel answer = module.kernel("answer");
    Kernel append = bench.probe("append");
    array.close();
    stream.close();
    event.close();
    module.close();
    device.synchronize();
    assertAllClosed(
        bench,
        array::toArray,
        () -> slice.fill(0),
        () -> append.launch(ONE_THREAD, 1, slice, 1),
        () -> open.fill(0, stream),
        stream::synchronize,
        event::isDone,
        () -> device.defaultStream().waitFor(event),
        () -> answer.launch(ONE_THREAD, open),
        answer::attributes);
    device.close();
    assertAllClosed(
        bench,
        open::toArray,
        () -> append.launch(ONE_THREAD, 1, open, 1),
        () -> device.allocateInts(1),
        () -> device.load(Probes.AREA),
        device::newStream,
        device::synchronize);
  }

  private static void assertAllClosed(ApiBench bench, Executable... uses) {
    Map<String, Integer> before = bench.spy.allCalls();
    for (Executable use : uses) {
      assertRejected(IllegalStateException.class, use, "closed");
    }
    assertEquals(before, bench.spy.allCalls());
  }

  @Rule(id = "11.4", title = "A device waits for its work, then gives everything back")
  public static void deviceClose(ApiBench bench) {
    DeviceArray.OfInt array = bench.ints(1);
    DeviceStream stream = bench.device().newStream();
    Gate gate = bench.hold(stream);
    bench.append(stream, array, 2);
    DeviceEvent _ = stream.record();
    bench.openWhenAwaited(gate);
    bench.device().close();
    assertTrue(gate.isOpen(), "the device waited");
    assertTrue(array.isClosed());
    assertEquals(List.of(), bench.spy.liveHandles(), "what was not given back");
    assertEquals(bench.spy.calls("retainContext"), bench.spy.calls("releaseContext"));
  }

  @Rule(id = "11.5", title = "What queued work uses is released behind it, and close does not wait")
  public static void closeUnderWork(ApiBench bench) {
    DeviceArray.OfInt scratch = bench.ints(0);
    DeviceArray.OfInt result = bench.ints(0);
    DeviceStream stream = bench.device().newStream();
    KernelModule module = bench.device().loadPtx(Kernels.answering(42));
    Kernel answer = module.kernel("answer");
    Gate gate = bench.hold(stream);
    answer.launch(ONE_THREAD.on(stream), scratch);
    scratch.copyTo(result, stream);
    DeviceEvent end = stream.record();
    scratch.close();
    module.close();
    stream.close();
    assertFalse(end.isDone(), "closing waited for the work");
    assertEquals(0, bench.spy.calls("free", "unloadModule", "destroyStream"));
    gate.open();
    assertArrayEquals(new int[] {42}, result.toArray());
    bench.device().synchronize();
    assertEquals(2, bench.spy.calls("unloadModule", "destroyStream"));
  }

  @Rule(id = "11.6", title = "Closing what another thread uses gives it an exception, and no worse")
  public static void closeUnderThreads(ApiBench bench) {
    for (boolean wholeDevice : new boolean[] {false, true}) {
      DeviceArray.OfInt values = bench.ints(0, 0, 0, 0);
      AtomicInteger rounds = new AtomicInteger();
      inParallel(
          Thread.ofPlatform(),
          4,
          thread ->
              assertRejected(
                  IllegalStateException.class,
                  () -> {
                    DeviceArray.OfInt own = values.slice(thread, 1);
                    while (rounds.incrementAndGet() != 40) {
                      own.fill(4);
                      bench.append(bench.device().defaultStream(), own, 2);
                      assertArrayEquals(new int[] {42}, own.toArray());
                    }
                    (wholeDevice ? bench.device() : values).close();
                    own.fill(0);
                  },
                  "closed"));
    }
    assertEquals(List.of(), bench.spy.liveHandles());
  }

  @Rule(id = "11.7", title = "What is open is listed, with the place that made it")
  public static void leakReport(ApiBench bench) {
    Device device = bench.open(ApiBench.FIRST_DEVICE.withOriginTracking(true));
    device.allocateInts(5).close();
    List<OpenResource> open;
    try (var _ = device.allocateFloats(100)) {
      open = device.openResources();
    }
    assertEquals(List.of(400L), open.stream().map(OpenResource::deviceBytes).toList());
    assertEquals("leakReport", open.getFirst().origin().getFirst().getMethodName());
  }

  @Rule(id = "11.8", title = "Closing one Device leaves another on the same GPU working")
  public static void twoDevices(ApiBench bench) {
    DeviceArray.OfInt value = bench.ints(4);
    Kernel _ = bench.probe("append");
    try (Device other = bench.open(ApiBench.FIRST_DEVICE)) {
      other.load(Probes.AREA).kernel("append").launch(ONE_THREAD, 1, other.upload(new int[1]), 1);
    }
    bench.append(bench.device().defaultStream(), value, 2);
    assertArrayEquals(new int[] {42}, value.toArray());
  }
}

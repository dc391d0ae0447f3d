package dev.warpjar.tck.rules;

import static dev.warpjar.model.DriverCodes.ILLEGAL_ADDRESS;
import static dev.warpjar.tck.rules.Checks.assertRefused;
import static dev.warpjar.tck.rules.Checks.assertRejected;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertInstanceOf;
import static org.junit.jupiter.api.Assertions.assertNotEquals;

import dev.warpjar.Device;
import dev.warpjar.DeviceArray;
import dev.warpjar.DeviceEvent;
import dev.warpjar.DeviceStream;
import dev.warpjar.PinnedBuffer;
import dev.warpjar.model.DeviceFaultException;
import dev.warpjar.model.DriverCodes;
import dev.warpjar.model.DriverException;
import dev.warpjar.model.FunctionAttribute;
import dev.warpjar.spi.AddressChecks;
import dev.warpjar.spi.Driver;
import dev.warpjar.spi.GraphLoops;
import dev.warpjar.spi.Graphs;
import dev.warpjar.spi.MappedMemory;
import dev.warpjar.spi.ReuseChecks;
import dev.warpjar.spi.StreamPriorities;
import dev.warpjar.tck.bench.ApiBench;
import dev.warpjar.tck.bench.DriverBench;
import dev.warpjar.tck.bench.Gate;
import dev.warpjar.tck.bench.Kernels;
import dev.warpjar.tck.bench.Place;
import dev.warpjar.tck.bench.RawGraphs;
import dev.warpjar.tck.bench.RawKernel;
import dev.warpjar.tck.bench.RawModule;
import dev.warpjar.tck.bench.RawPool;
import dev.warpjar.tck.bench.Step;
import dev.warpjar.tck.bench.Transfer;
import dev.warpjar.tck.bench.Transfers;
import dev.warpjar.tck.bench.Way;
import dev.warpjar.tck.kernels.Faults;
import dev.warpjar.tck.kernels.Probes;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.LongConsumer;
import java.util.function.LongSupplier;

/** The rest of section 12: no call hides a fault, and a device may be lost. */
public final class FaultRules {
  private static final long NOBODYS_ADDRESS = 256;

  private FaultRules() {}

  @Rule(
      id = "12.9",
      title = "After a fault every call that queues or polls reports it",
      isolated = true)
  public static void everyCall(DriverBench bench) {
    Driver driver = bench.driver;
    long context = bench.context;
    long stream = bench.newStream();
    long event = bench.newEvent(false);
    driver.recordEvent(context, stream, event);
    List<Step> calls = new ArrayList<>();
    for (Transfer transfer : Transfers.all(bench)) {
      Place from = transfer.from().allocate(bench, Long.BYTES);
      LongConsumer queue =
          transfer.prepare(bench, from, transfer.to().allocate(bench, Long.BYTES), Long.BYTES);
      calls.add(new Step(transfer.calls().getLast(), () -> queue.accept(stream)));
    }
    calls.add(new Step("isStreamDone", () -> bench.isDone(stream)));
    calls.add(new Step("isEventDone", () -> driver.isEventDone(context, event)));
    calls.add(new Step("waitForEvent", () -> driver.waitForEvent(context, stream, event)));
    calls.add(new Step("recordEvent", () -> driver.recordEvent(context, stream, event)));
    fault(bench);
    Way.tryEach(calls, call -> assertRefused(call.test()::run, ILLEGAL_ADDRESS));
  }

  @Rule(
      id = "12.10",
      title = "After a fault no call answers with nothing in place of an error",
      isolated = true)
  public static void noEmptyAnswers(DriverBench bench) {
    Driver driver = bench.driver;
    long context = bench.context;
    RawKernel append = bench.probe("append");
    MemorySegment pinned = bench.pinned(4);
    long value = bench.ints(0);
    List<Step> calls = new ArrayList<>();
    calls.add(answering("createStream", () -> driver.createStream(context)));
    calls.add(answering("createEvent", () -> driver.createEvent(context, false)));
    RawModule probes = bench.module(Probes.AREA);
    calls.add(answering("function", () -> driver.function(context, probes.handle(), "step")));
    calls.add(answering("variable", () -> probes.variable("total").address()));
    calls.add(answering("loadModule", () -> bench.load(Kernels.answering(1)).handle()));
    calls.add(answering("allocatePinned", () -> bench.pinned(4).address()));
    driver
        .feature(AddressChecks.class)
        .ifPresent(
            it ->
                calls.add(
                    answering(
                        "isDeviceAddress", () -> it.isDeviceAddress(context, value) ? value : 0)));
    calls.add(answering("freeMemoryBytes", bench::freeBytes));
    calls.add(
        answering("functionAttribute", () -> append.get(FunctionAttribute.MAX_THREADS_PER_BLOCK)));
    calls.add(answering("residentBlocks", () -> append.residentBlocks(32, 0)));
    driver
        .feature(StreamPriorities.class)
        .ifPresent(
            it ->
                calls.add(
                    answering("createPriorityStream", () -> it.createPriorityStream(context, 0))));
    driver
        .feature(MappedMemory.class)
        .ifPresent(
            it -> calls.add(answering("deviceAddress", () -> it.deviceAddress(context, pinned))));
    driver
        .feature(ReuseChecks.class)
        .ifPresent(
            it ->
                calls.add(
                    answering("beginUse", () -> it.beginUse(context, bench.stream, value, 4))));
    if (RawPool.isOffered(bench)) {
      RawPool pool = RawPool.forRule(bench);
      calls.add(
          answering(
              "allocateFromPool",
              () -> pool.pools().allocateFromPool(context, bench.stream, pool.handle(), 4)));
      calls.add(answering("createPool", () -> RawPool.create(bench).handle()));
    }
    if (bench.has(Graphs.class)) {
      Graphs graphs = bench.feature(Graphs.class);
      long graph = RawGraphs.of(bench).appending(value, 1);
      long capturing = bench.newStream();
      long idle = bench.newStream();
      graphs.beginCapture(context, capturing);
      calls.add(answering("endCapture", () -> graphs.endCapture(context, capturing)));
      calls.add(answering("instantiate", () -> graphs.instantiate(context, graph)));
      driver
          .feature(GraphLoops.class)
          .ifPresent(
              it ->
                  calls.add(
                      answering(
                          "beginLoopCapture", () -> it.beginLoopCapture(context, idle).graph())));
    }
    fault(bench);
    Step.runAll(calls);
  }

  private static Step answering(String call, LongSupplier answer) {
    return new Step(
        call,
        () -> {
          try {
            assertNotEquals(0, answer.getAsLong(), "the answer after a fault");
          } catch (DriverException reported) {
            assertEquals(ILLEGAL_ADDRESS, reported.code(), "the code after a fault");
          }
        });
  }

  private static void fault(DriverBench bench) {
    RawKernel store = bench.load(Faults.AREA).kernel("store");
    assertRefused(() -> store.run(DriverBench.ONE_THREAD, NOBODYS_ADDRESS), ILLEGAL_ADDRESS);
  }

  @Rule(id = "12.11", title = "A lost device is a fault, and closing it is quiet", isolated = true)
  public static void lostDevice(ApiBench bench) {
    Device device = bench.device();
    List<DeviceFaultException> heard = new CopyOnWriteArrayList<>();
    device.onFault(heard::add);
    DeviceStream stream = device.newStream();
    DeviceArray.OfInt values = bench.ints(0);
    PinnedBuffer buffer = device.allocatePinned(4);
    DeviceEvent event = stream.record();
    Gate _ = bench.hold(stream);
    bench.append(stream, values, 1);
    CompletableFuture<Void> pending = stream.whenDone();

    bench.spy.replaceAll(
        call -> {
          throw new DriverException(DriverCodes.DEVICE_LOST, call.name(), "the server has gone");
        });
    bench.raw.await(
        "the future and the listener have heard", () -> pending.isDone() && !heard.isEmpty());
    assertInstanceOf(DeviceFaultException.class, pending.exceptionNow());
    assertRejected(DeviceFaultException.class, values::toArray, "the server has gone");
    values.close();
    buffer.close();
    event.close();
    stream.close();
    device.close();
    assertEquals(
        List.of(DriverCodes.DEVICE_LOST), heard.stream().map(DriverException::code).toList());
  }
}

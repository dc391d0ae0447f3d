package dev.warpjar.tck.rules;

import static dev.warpjar.model.DriverCodes.ASSERT;
import static dev.warpjar.model.DriverCodes.ILLEGAL_ADDRESS;
import static dev.warpjar.model.DriverCodes.ILLEGAL_INSTRUCTION;
import static dev.warpjar.model.DriverCodes.LAUNCH_FAILED;
import static dev.warpjar.model.DriverCodes.MISALIGNED_ADDRESS;
import static dev.warpjar.tck.bench.DriverBench.ONE_THREAD;
import static dev.warpjar.tck.rules.Checks.assertMentions;
import static dev.warpjar.tck.rules.Checks.assertRefused;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertInstanceOf;
import static org.junit.jupiter.api.Assertions.assertSame;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertThrowsExactly;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.warpjar.Device;
import dev.warpjar.DeviceArray;
import dev.warpjar.Kernel;
import dev.warpjar.Launch;
import dev.warpjar.model.DeviceFaultException;
import dev.warpjar.model.DriverCodes;
import dev.warpjar.model.DriverException;
import dev.warpjar.tck.bench.ApiBench;
import dev.warpjar.tck.bench.DriverBench;
import dev.warpjar.tck.bench.Gate;
import dev.warpjar.tck.bench.Kernels;
import dev.warpjar.tck.bench.RawKernel;
import dev.warpjar.tck.kernels.Faults;
import dev.warpjar.tck.kernels.Probes;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.function.Executable;

/** Section 12: refusals, which are recoverable, and faults, which are not. */
public final class ErrorRules {
  private static final long NOBODYS_ADDRESS = 256;

  private ErrorRules() {}

  @Rule(id = "12.1", title = "A refusal is a plain DriverException that names its call")
  public static void plainErrors(DriverBench bench) {
    refusals(bench)
        .forEach(
            (function, call) -> {
              String named = assertThrowsExactly(DriverException.class, call).call();
              assertTrue(named.startsWith(function), named + " in place of " + function);
            });
  }

  @Rule(id = "12.2", title = "A refusal leaves no trace")
  public static void recoverable(DriverBench bench) {
    long value = bench.ints(0);
    for (Executable call : refusals(bench).values()) {
      assertFalse(DriverCodes.isFatal(assertThrows(DriverException.class, call).code()));
      bench.append(bench.stream, value, 1);
      bench.await(bench.stream);
    }
    assertEquals(1111, bench.readInt(value));
  }

  private static Map<String, Executable> refusals(DriverBench bench) {
    long module = bench.load(Probes.AREA).handle();
    return Map.of(
        "cuMemAlloc", () -> bench.allocate(MemoryRules.TOO_MUCH),
        "cuModuleLoad", () -> bench.load(List.of(), Kernels.image(Kernels.invalid())),
        "cuModuleGetFunction", () -> bench.driver.function(bench.context, module, "absent"),
        "cuLaunchKernel", () -> bench.probe("step").run(Launch.of(1, 1 << 20)));
  }

  @Rule(
      id = "12.3",
      title = "An illegal address is reported by the next poll",
      calls = "isStreamDone",
      isolated = true)
  public static void illegalAddress(DriverBench bench) {
    RawKernel store = bench.load(Faults.AREA).kernel("store");
    assertRefused(() -> store.run(ONE_THREAD, NOBODYS_ADDRESS), ILLEGAL_ADDRESS);
  }

  @Rule(
      id = "12.4",
      title = "A misaligned access is a fault",
      calls = "isStreamDone",
      isolated = true)
  public static void misaligned(DriverBench bench) {
    RawKernel store = bench.load(Faults.AREA).kernel("store");
    long address = bench.ints(0, 0);
    assertRefused(() -> store.run(ONE_THREAD, address + 1), MISALIGNED_ADDRESS);
  }

  @Rule(id = "12.5", title = "A failed assert is a fault", calls = "isStreamDone", isolated = true)
  public static void failedAssert(DriverBench bench) {
    RawKernel expectPositive = bench.load(Faults.AREA).kernel("expectPositive");
    expectPositive.run(ONE_THREAD, 1);
    assertRefused(() -> expectPositive.run(ONE_THREAD, 0), ASSERT);
  }

  @Rule(
      id = "12.6",
      title = "A fault fails all later work in the context",
      calls = "isEventDone isStreamDone launch allocate",
      isolated = true)
  public static void sticky(DriverBench bench) {
    RawKernel giveUp = bench.load(Faults.AREA).kernel("giveUp");
    long other = bench.newStream();
    long event = bench.newEvent(false);
    Gate gate = bench.hold(bench.stream);
    giveUp.launch(bench.stream, ONE_THREAD);
    bench.driver.recordEvent(bench.context, bench.stream, event);
    int code =
        assertRefused(
                () -> {
                  gate.open();
                  bench.awaitEvent(event);
                },
                LAUNCH_FAILED,
                ILLEGAL_INSTRUCTION)
            .code();
    assertRefused(() -> bench.isDone(bench.stream), code);
    assertRefused(() -> bench.append(other, NOBODYS_ADDRESS, 1), code);
    assertRefused(() -> bench.allocate(4), code);
  }

  @Rule(
      id = "12.7",
      title = "A fault is one fatal error on every Device of the GPU",
      isolated = true)
  public static void fatalType(ApiBench bench) {
    Device other = bench.open(ApiBench.FIRST_DEVICE);
    DeviceArray.OfInt bystander = other.upload(new int[1]);
    bench.device().load(Faults.AREA).kernel("store").launch(ONE_THREAD, NOBODYS_ADDRESS);
    DeviceFaultException first =
        assertThrows(DeviceFaultException.class, bench.device()::synchronize);
    assertEquals(ILLEGAL_ADDRESS, first.code());
    assertMentions(first.recentLaunches().toString(), "store");
    for (Executable later :
        List.<Executable>of(
            bystander::toArray,
            other::newStream,
            () -> bench.ints(1),
            () -> bench.open(ApiBench.FIRST_DEVICE))) {
      assertSame(first.getCause(), assertThrows(DeviceFaultException.class, later).getCause());
    }
    bystander.close();
    other.close();
    bench.device().close();
    assertEquals(List.of(), bench.spy.liveHandles(), "what closing did not give back");
  }

  @Rule(
      id = "12.8",
      title = "A fault fails pending futures, and reaches each listener once",
      isolated = true)
  public static void listeners(ApiBench bench) {
    List<DeviceFaultException> heard = new CopyOnWriteArrayList<>();
    bench.device().onFault(heard::add);
    bench.open(ApiBench.FIRST_DEVICE).onFault(heard::add);
    Kernel store = bench.device().load(Faults.AREA).kernel("store");
    Gate gate = bench.hold(bench.device().defaultStream());
    store.launch(ONE_THREAD, NOBODYS_ADDRESS);
    CompletableFuture<Void> pending = bench.device().defaultStream().whenDone();
    try {
      gate.open();
    } catch (DriverException faultSeenFirstHere) {
      assertEquals(ILLEGAL_ADDRESS, faultSeenFirstHere.code());
    }
    bench.raw.await(
        "the future and the listeners have heard", () -> pending.isDone() && heard.size() >= 2);
    assertInstanceOf(DeviceFaultException.class, pending.exceptionNow());
    assertThrows(DeviceFaultException.class, bench.device()::synchronize);
    bench.device().onFault(heard::add);
    bench.raw.await("a late listener has heard", () -> heard.size() >= 3);
    assertEquals(
        Collections.nCopies(3, ILLEGAL_ADDRESS),
        heard.stream().map(DriverException::code).toList());
  }
}

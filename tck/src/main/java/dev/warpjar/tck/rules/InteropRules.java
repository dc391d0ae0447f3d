package dev.warpjar.tck.rules;

import static dev.warpjar.tck.rules.Checks.assertMentions;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.warpjar.CudaSource;
import dev.warpjar.DeviceArray;
import dev.warpjar.DeviceStream;
import dev.warpjar.Kernel;
import dev.warpjar.StreamLoan;
import dev.warpjar.area.KernelArea;
import dev.warpjar.model.CompilationException;
import dev.warpjar.model.WarpjarException;
import dev.warpjar.ptx.ComputeCapability;
import dev.warpjar.spi.AddressChecks;
import dev.warpjar.spi.DeviceAttribute;
import dev.warpjar.spi.Driver;
import dev.warpjar.spi.StreamPriorities;
import dev.warpjar.tck.bench.ApiBench;
import dev.warpjar.tck.bench.DriverBench;
import dev.warpjar.tck.bench.Gate;
import dev.warpjar.tck.bench.Step;
import dev.warpjar.tck.bench.Subject;
import dev.warpjar.tck.bench.Witness;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Supplier;

/** Section 17: sharing the device with other libraries, NVRTC among them. */
public final class InteropRules {
  private InteropRules() {}

  @Rule(
      id = "17.1",
      title = "An address check answers for any number, and changes nothing",
      calls = "isDeviceAddress")
  public static void addressChecks(DriverBench bench) {
    AddressChecks checks = bench.feature(AddressChecks.class);
    long address = bench.ints(42, 0, 0);
    assertTrue(checks.isDeviceAddress(bench.context, address), "an allocation's first byte");
    assertTrue(checks.isDeviceAddress(bench.context, address + 11), "an allocation's last byte");
    for (long number : new long[] {0, 256, -1, Long.MIN_VALUE}) {
      assertFalse(checks.isDeviceAddress(bench.context, number), "address " + number);
    }
    assertEquals(42, bench.readInt(address));
  }

  @Rule(
      id = "17.2",
      title = "A driver with native handles is in NVIDIA's primary context",
      calls = "hasNativeHandles retainContext")
  public static void nativeHandles(DriverBench bench) {
    assumeTrue(bench.driver.hasNativeHandles(), "the handles are not NVIDIA's");
    Optional<Long> primary =
        bench.subject.witness().get().map(witness -> witness.primaryContext(bench.ordinal));
    assertEquals(Optional.of(bench.context), primary, "the primary context");
  }

  @Rule(id = "17.3", title = "Imported memory is used in place, and handed back behind its work")
  public static void importMemory(ApiBench bench) {
    long theirs = bench.raw.ints(4);
    AtomicInteger releases = new AtomicInteger();
    DeviceArray imported = bench.device().importMemory(theirs, 4, releases::incrementAndGet);
    Gate gate = bench.hold(bench.device().defaultStream());
    bench.append(bench.device().defaultStream(), imported.asInts(), 2);
    imported.close();
    assertEquals(0, releases.get());
    gate.open();
    bench.device().synchronize();
    assertEquals(1, releases.get());
    assertEquals(42, bench.raw.readInt(theirs));
    assertThrows(IllegalArgumentException.class, () -> bench.device().importMemory(0, 4, () -> {}));
  }

  @Rule(id = "17.4", title = "An imported stream orders both sides' work, and is not destroyed")
  public static void importStream(ApiBench bench) {
    DeviceArray.OfInt value = bench.ints(0);
    Kernel _ = bench.probe("append");
    long theirs = bench.raw.newStream();
    bench.spy.lendStream(theirs);
    Gate gate = bench.raw.hold(theirs);
    try (DeviceStream imported = bench.device().importStream(theirs)) {
      bench.raw.append(theirs, value.address(), 1);
      bench.append(imported, value, 2);
      bench.openWhenAwaited(gate);
    }
    assertEquals(0, bench.spy.calls("destroyStream"));
    bench.raw.append(theirs, value.address(), 3);
    bench.raw.await(theirs);
    assertArrayEquals(new int[] {123}, value.toArray());
  }

  @Rule(id = "17.5", title = "Waits cover another library's work on a lent or exported stream")
  public static void export(ApiBench bench) {
    DeviceArray.OfInt value = bench.ints(0);
    DeviceStream stream = bench.device().newStream();
    try (StreamLoan loan = stream.lend()) {
      bench.openWhenAwaited(bench.raw.hold(loan.streamHandle()));
      bench.raw.append(loan.streamHandle(), loan.address(value), 4);
    }
    assertArrayEquals(new int[] {4}, value.toArray());
    long handle = stream.handle();
    stream.synchronize();
    bench.openWhenAwaited(bench.raw.hold(handle));
    bench.raw.append(handle, value.address(), 2);
    stream.synchronize();
    assertArrayEquals(new int[] {42}, value.toArray());
  }

  @Rule(id = "17.6", title = "Source text compiles to an area that runs, or fails with its log")
  public static void nvrtc(ApiBench bench) {
    CudaSource source =
        CudaSource.of(
            "late",
            """
            #include <warpjar/grid.cuh>
            #include <warpjar/megakernel.cuh>
            extern "C" __global__ void answer(int* out) {
              for (int i : warpjar::each(1)) out[i + warpjar::thread_index()] = NUMBER;
            }
            """);
    ComputeCapability capability = bench.device().caps().capability();
    WarpjarException failure =
        assertThrows(WarpjarException.class, () -> source.compile(capability));
    assumeTrue(failure instanceof CompilationException, "NVRTC is not installed");
    assertMentions(((CompilationException) failure).log(), "NUMBER", "late");
    DeviceArray.OfInt out = bench.ints(0);
    KernelArea area = source.withOptions("-DNUMBER=42").compile(capability);
    bench.device().load(area).kernel("answer").launch(DriverBench.ONE_THREAD, out);
    assertArrayEquals(new int[] {42}, out.toArray());
  }

  @Rule(id = "17.7", title = "A driver with native handles repeats what NVIDIA's says")
  public static void nativeAnswers(DriverBench bench) {
    Witness witness = bench.subject.requireWitness();
    Driver driver = bench.driver;
    int ordinal = bench.ordinal;
    List<Step> steps = new ArrayList<>();
    steps.add(same("version", witness.version(), driver::version));
    steps.add(same("deviceCount", witness.deviceCount(), driver::deviceCount));
    steps.add(same("deviceName", witness.deviceName(ordinal), () -> driver.deviceName(ordinal)));
    steps.add(same("deviceUuid", witness.deviceUuid(ordinal), () -> driver.deviceUuid(ordinal)));
    steps.add(
        same(
            "deviceMemoryBytes",
            witness.deviceMemoryBytes(ordinal),
            () -> driver.deviceMemoryBytes(ordinal)));
    for (DeviceAttribute each : DeviceAttribute.values()) {
      steps.add(
          same(
              "deviceAttribute",
              each + "=" + witness.deviceAttribute(ordinal, each),
              () -> each + "=" + bench.attribute(each)));
    }
    if (bench.has(StreamPriorities.class)) {
      StreamPriorities priorities = bench.feature(StreamPriorities.class);
      int greatest = witness.greatestPriority(bench.context);
      steps.add(
          same("greatestPriority", greatest, () -> priorities.greatestPriority(bench.context)));
      long urgent = priorities.createPriorityStream(bench.context, greatest);
      bench.atEnd(() -> driver.destroyStream(bench.context, urgent));
      steps.add(
          same("createPriorityStream", greatest, () -> witness.priorityOf(bench.context, urgent)));
    }
    Step.runAll(steps);
  }

  private static Step same(String call, Object expected, Supplier<Object> actual) {
    return new Step(call, () -> assertEquals(expected, actual.get(), "beside NVIDIA's driver"));
  }

  @Rule(
      id = "17.8",
      title = "The last release ends NVIDIA's primary context",
      calls = "retainContext releaseContext",
      isolated = true)
  public static void lastRelease(Subject subject) {
    Witness witness = subject.requireWitness();
    for (int ordinal : new int[] {0, subject.driver().deviceCount() - 1}) {
      assumeTrue(!witness.isPrimaryHeld(ordinal), "something else holds the primary context");
      long _ = subject.driver().retainContext(ordinal);
      assertTrue(witness.isPrimaryHeld(ordinal), "the context is held once it is retained");
      subject.driver().releaseContext(ordinal);
      assertFalse(witness.isPrimaryHeld(ordinal), "the context is held after its last release");
    }
  }
}

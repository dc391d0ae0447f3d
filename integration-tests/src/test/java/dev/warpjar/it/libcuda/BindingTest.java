package dev.warpjar.it.libcuda;

import static dev.warpjar.it.libcuda.DriverCall.ADDRESS;
import static dev.warpjar.it.libcuda.DriverCall.CONTEXT;
import static dev.warpjar.it.libcuda.DriverCall.EVENT;
import static dev.warpjar.it.libcuda.DriverCall.EXECUTABLE;
import static dev.warpjar.it.libcuda.DriverCall.FUNCTION;
import static dev.warpjar.it.libcuda.DriverCall.GRAPH;
import static dev.warpjar.it.libcuda.DriverCall.HOST;
import static dev.warpjar.it.libcuda.DriverCall.LAUNCH;
import static dev.warpjar.it.libcuda.DriverCall.POOL;
import static dev.warpjar.it.libcuda.DriverCall.STREAM;
import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.nio.charset.StandardCharsets.US_ASCII;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import com.sun.management.ThreadMXBean;
import dev.warpjar.Backends;
import dev.warpjar.Device;
import dev.warpjar.Launch;
import dev.warpjar.model.DriverCodes;
import dev.warpjar.model.DriverException;
import dev.warpjar.spi.AddressChecks;
import dev.warpjar.spi.DeviceAttribute;
import dev.warpjar.spi.GraphBranches;
import dev.warpjar.spi.GraphLoops;
import dev.warpjar.spi.Graphs;
import dev.warpjar.spi.MemoryPools;
import java.lang.foreign.MemorySegment;
import java.lang.management.ManagementFactory;
import java.lang.reflect.Method;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;
import jcuda.driver.JCudaDriver;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.ValueSource;

/** What each real backend says to the driver, and makes of its answers. */
@ParameterizedClass
@ValueSource(strings = {"ffm", "jcuda"})
class BindingTest extends OnMockDriver {
  BindingTest(String backend) {
    super(backend);
  }

  @TestFactory
  Stream<DynamicTest> translatesEachCallAndEachFailure() {
    return DynamicTest.stream(
        DriverCall.all(isFfm()).stream(),
        DriverCall::toString,
        call -> {
          Runnable success = () -> assertThat(call.makeOn(driver)).isEqualTo(call.result());
          assertThat(callsOf(success)).isEqualTo(call.expectedCalls());
          reportsEachFailureOf(call);
        });
  }

  private void reportsEachFailureOf(DriverCall call) {
    for (String line : mock.callsOf(() -> call.makeOn(driver))) {
      if (line.startsWith("cu")) {
        String symbol = line.substring(0, line.indexOf('('));
        mock.failNext(symbol, DriverCodes.ILLEGAL_ADDRESS);
        DriverException thrown = failureOf(() -> call.makeOn(driver));
        assertThat(thrown.code()).isEqualTo(DriverCodes.ILLEGAL_ADDRESS);
        assertThat(thrown.call()).isEqualTo(symbol.replace("_v2", ""));
      }
    }
  }

  @Test
  void theTableLeavesNoMethodOut() {
    List<DriverCall> calls = DriverCall.all(true);
    assertThat(
            calls.stream()
                .flatMap(call -> Arrays.stream(call.type().getMethods()))
                .map(Method::getName)
                .filter(name -> calls.stream().noneMatch(call -> call.method().equals(name))))
        .containsOnly(
            "version",
            "acceptsCubins",
            "hasNativeHandles",
            "feature",
            "allocatePinned",
            "freePinned");
  }

  @Test
  void takesSomeCodesAsAnswers() {
    mock.failNext("cuStreamQuery", DriverCodes.NOT_READY);
    assertThat(driver.isStreamDone(CONTEXT, STREAM)).isFalse();
    mock.failNext("cuStreamQuery", DriverCodes.NOT_READY);
    assertThat(feature(MemoryPools.class).settleFrees(CONTEXT, STREAM)).isFalse();
    mock.failNext("cuEventQuery", DriverCodes.NOT_READY);
    assertThat(driver.isEventDone(CONTEXT, EVENT)).isFalse();
    mock.failNext("cuDeviceGetAttribute", DriverCodes.INVALID_VALUE);
    assertThat(driver.deviceAttribute(0, DeviceAttribute.WARP_SIZE)).isZero();
    mock.failNext("cuPointerGetAttribute", DriverCodes.INVALID_VALUE);
    assertThat(feature(AddressChecks.class).isDeviceAddress(CONTEXT, 1)).isFalse();
    mock.failNext(isFfm() ? "cuGraphExecUpdate_v2" : "", 910);
    assertThat(feature(Graphs.class).tryUpdate(CONTEXT, EXECUTABLE, GRAPH)).isFalse();
  }

  @Test
  void destroysAPoolThatCannotBeSetUp() {
    mock.failNext("cuMemPoolSetAttribute", DriverCodes.INVALID_VALUE);
    assertThat(
            callsOf(() -> failureOf(() -> feature(MemoryPools.class).createPool(CONTEXT, 0)))
                .getLast())
        .startsWith("cuMemPoolDestroy(0x9000000009)");
  }

  @Test
  void destroysALoopThatCannotBeRecorded() {
    assumeTrue(isFfm(), "only ffm has loops");
    mock.failNext("cuStreamBeginCaptureToGraph", DriverCodes.INVALID_VALUE);
    assertThat(
            callsOf(
                    () ->
                        failureOf(
                            () -> feature(GraphLoops.class).beginLoopCapture(CONTEXT, STREAM)))
                .getLast())
        .startsWith("cuGraphDestroy(0x6000000006)");
  }

  @Test
  void aRefusedContextNamesTheComputeModeThatCanBeItsCause() {
    assertThat(refusalInMode(2, 999)).contains("compute mode is prohibited", "nvidia-smi");
    assertThat(refusalInMode(3, 46)).contains("compute mode is exclusive", "nvidia-smi");
    assertThat(refusalInMode(3, DriverCodes.OUT_OF_MEMORY)).isEmpty();
    assertThat(refusalInMode(0, 999)).isEmpty();
  }

  private String refusalInMode(int computeMode, int code) {
    mock.call("mockSetComputeMode", computeMode, 0);
    mock.failNext("cuDevicePrimaryCtxRetain", code);
    DriverException refusal = failureOf(() -> driver.retainContext(0));
    mock.call("mockSetComputeMode", 0, 0);
    assertThat(refusal.code()).isEqualTo(code);
    return refusal.detail();
  }

  @Test
  void aFailedForkLeaksNoEvent() {
    GraphBranches branches = feature(GraphBranches.class);
    for (String step : List.of("cuEventRecord", "cuStreamWaitEvent")) {
      mock.failNext(step, 901);
      assertThat(callsOf(() -> failureOf(() -> branches.fork(CONTEXT, STREAM, 7))).getLast())
          .startsWith("cuEventDestroy(0xe00000000e)");
    }
  }

  @Test
  void pinnedMemoryIsPortableAndMapped() {
    assertThat(callsOf(() -> driver.freePinned(CONTEXT, driver.allocatePinned(CONTEXT, 8))))
        .startsWith("cuMemHostAlloc(8, 3) in 0xc00000000c");
  }

  @Test
  void neverDestroysALoopWhoseBodyTheDriverHasDestroyed() {
    assumeTrue(isFfm(), "only ffm has loops");
    GraphLoops loops = feature(GraphLoops.class);
    long graph = loops.beginLoopCapture(CONTEXT, STREAM).graph();
    mock.failNext("cuStreamEndCapture", 901);
    assertThat(failureOf(() -> loops.endLoopCapture(CONTEXT, STREAM)).code()).isEqualTo(901);
    assertThat(callsOf(() -> feature(Graphs.class).destroyGraph(CONTEXT, graph))).isEmpty();
  }

  @Test
  void aRefusedModuleCarriesALogThatFillsItsBuffer() {
    DriverException refusal = failureOf(() -> driver.loadModule(CONTEXT, image("bad")));
    assertThat(refusal.code()).isEqualTo(DriverCodes.INVALID_PTX);
    assertThat(refusal.detail()).matches("line 1: !{16376}");
  }

  @Test
  void flushesOutputOnlyWhileAModuleCanPrint() {
    long module = driver.loadModule(CONTEXT, image(".extern .func vprintf"));
    assertThat(callsOf(() -> driver.isStreamDone(CONTEXT, STREAM)).getLast())
        .startsWith("cuStreamSynchronize");
    assertThat(callsOf(() -> driver.isEventDone(CONTEXT, EVENT)).getLast())
        .startsWith("cuEventSynchronize");
    mock.failNext("cuStreamQuery", DriverCodes.NOT_READY);
    assertThat(callsOf(() -> driver.isStreamDone(CONTEXT, STREAM))).hasSize(1);
    driver.unloadModule(CONTEXT, module);
    assertThat(callsOf(() -> driver.isStreamDone(CONTEXT, STREAM))).hasSize(1);
  }

  @Test
  void pinnedMemoryMayExceedAnIntAndIsUnreachableOnceFreed() {
    long bytes = (2L << 30) + 1;
    MemorySegment pinned = driver.allocatePinned(CONTEXT, bytes);
    assertThat(pinned.byteSize()).isEqualTo(bytes);
    pinned.set(JAVA_BYTE, bytes - 1, (byte) 1);
    assertThat(callsOf(() -> driver.freePinned(CONTEXT, pinned)))
        .containsExactly("cuMemFreeHost(%#x) in 0xc00000000c".formatted(pinned.address()));
    assertThatIllegalStateException().isThrownBy(() -> pinned.get(JAVA_BYTE, 0));
    mock.failNext("cuMemHostAlloc", DriverCodes.OUT_OF_MEMORY);
    assertThat(failureOf(() -> driver.allocatePinned(CONTEXT, 1)).code())
        .isEqualTo(DriverCodes.OUT_OF_MEMORY);
  }

  @Test
  void argumentsOfEveryWidthReachTheDriver() {
    String ptx =
        """
        .version 8.0
        .target sm_75
        .address_size 64
        .visible .entry k(.param .u8 a, .param .f64 b, .param .u16 c, .param .u64 d, .param .f32 e,
            .param .align 16 .b8 f[16]) { ret; }
        """;
    try (Device device = Device.open(Backends.named(backend))) {
      var kernel = device.loadPtx(ptx).kernel("k");
      var slice = device.allocateInts(8).slice(1, 2);
      byte[] struct = "0123456789abcdef".getBytes(US_ASCII);
      mock.expectArguments(1, 8, 2, 8, 4, 16);
      assertThat(
              callsOf(
                  () ->
                      kernel.launch(
                          Launch.of(1, 1), (byte) -2, 1.0, (short) -3, slice, 2f, struct)))
          .endsWith(
              "argument fe",
              "argument 000000000000f03f",
              "argument fdff",
              "argument 040a0000a0000000",
              "argument 00000040",
              "argument 30313233343536373839616263646566");
    }
  }

  @Test
  void theCallsOfALoopMakeNoGarbage() {
    MemoryPools pools = feature(MemoryPools.class);
    Graphs graphs = feature(Graphs.class);
    ThreadMXBean threads = (ThreadMXBean) ManagementFactory.getThreadMXBean();
    int rounds = 2000;
    long least = Long.MAX_VALUE;
    for (int attempt = 0; attempt < 5; attempt++) {
      long before = threads.getCurrentThreadAllocatedBytes();
      for (int i = 0; i < rounds; i++) {
        driver.copyToDevice(CONTEXT, STREAM, ADDRESS, HOST, 0, 1);
        driver.launch(CONTEXT, STREAM, FUNCTION, LAUNCH);
        graphs.launchGraph(CONTEXT, STREAM, EXECUTABLE);
        pools.freeToPool(CONTEXT, STREAM, pools.allocateFromPool(CONTEXT, STREAM, POOL, 1));
        driver.copyToHost(CONTEXT, STREAM, ADDRESS, HOST, 0, 1);
        driver.recordEvent(CONTEXT, STREAM, EVENT);
        driver.waitForEvent(CONTEXT, STREAM, EVENT);
        driver.isEventDone(CONTEXT, EVENT);
        driver.isStreamDone(CONTEXT, STREAM);
      }
      least = Math.min(least, threads.getCurrentThreadAllocatedBytes() - before);
    }
    assertThat(least).isLessThan(rounds);
  }

  @Test
  void codesSurviveAProgramThatEnablesJcudasExceptions() {
    assumeTrue(!isFfm(), "concerns only jcuda");
    JCudaDriver.setExceptionsEnabled(true);
    try {
      DriverCall.all(false).forEach(this::reportsEachFailureOf);
      mock.failNext("cuStreamQuery", DriverCodes.NOT_READY);
      assertThat(driver.isStreamDone(CONTEXT, STREAM)).isFalse();
    } finally {
      JCudaDriver.setExceptionsEnabled(false);
    }
  }

  private static byte[] image(String text) {
    return (text + "\0").getBytes(US_ASCII);
  }
}

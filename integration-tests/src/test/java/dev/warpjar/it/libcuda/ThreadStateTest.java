package dev.warpjar.it.libcuda;

import static dev.warpjar.it.libcuda.DriverCall.CONTEXT;
import static dev.warpjar.it.libcuda.DriverCall.FUNCTION;
import static dev.warpjar.it.libcuda.DriverCall.LAUNCH;
import static dev.warpjar.it.libcuda.DriverCall.STREAM;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.warpjar.model.DriverCodes;
import java.lang.foreign.Arena;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.ValueSource;

/** What each real backend does to its thread's current context and capture mode. */
@ParameterizedClass
@ValueSource(strings = {"ffm", "jcuda"})
class ThreadStateTest extends OnMockDriver {
  private static final long CALLERS_CONTEXT = 0x1000000001L;
  private static final int THREAD_LOCAL_MODE = 1;
  private static final String UNBOUND = "(nil)";
  private static final String BOUND = "0xc00000000c";

  ThreadStateTest(String backend) {
    super(backend);
  }

  @Test
  void keepsTheCallersOwnContextAndCaptureMode() {
    mock.call("cuCtxPushCurrent_v2", CALLERS_CONTEXT, 0);
    mock.call("mockSetCaptureMode", THREAD_LOCAL_MODE, 0);
    try (Arena arena = Arena.ofConfined()) {
      for (DriverCall call : DriverCall.all(isFfm())) {
        call.makeOn(driver);
        assertThat(mock.call("mockCurrentContext", 0, 0)).as("%s", call).isEqualTo(CALLERS_CONTEXT);
        assertThat(mock.number("mockCaptureMode")).as("%s", call).isEqualTo(THREAD_LOCAL_MODE);
      }
      mock.call("cuCtxPopCurrent_v2", arena.allocate(Long.BYTES, Long.BYTES).address(), 0);
    } finally {
      mock.call("mockSetCaptureMode", 0, 0);
    }
  }

  @Test
  void makesNoCallInAContextThatItCouldNotBind() {
    mock.failNext("cuCtxPushCurrent_v2", 709);
    assertThat(callsOf(() -> assertThat(failureOf(this::launch).code()).isEqualTo(709))).isEmpty();
  }

  @Test
  void restoresNoModeThatItCouldNotChange() {
    mock.failNext("cuThreadExchangeStreamCaptureMode", DriverCodes.ILLEGAL_ADDRESS);
    assertThat(callsOf(this::query)).hasSize(1);
    assertThat(mock.number("mockCaptureMode")).isZero();
  }

  @Test
  void noCallBreaksAnotherLibrarysCapture() {
    try (ForeignCapture foreign = new ForeignCapture(mock, CONTEXT)) {
      for (DriverCall call : DriverCall.all(isFfm())) {
        assertThat(foreign.during(() -> call.makeOn(driver))).as("%s", call).isEmpty();
      }
    }
  }

  @Test
  void aWholeProgramRunsBesideAnotherLibrarysCaptures() {
    assertThat(BesideCaptures.failures(backend, mock)).isEmpty();
  }

  @Test
  void launchesLeaveTheModeAlone() {
    int before = mock.number("mockModeExchanges");
    List<DriverCall> launches =
        DriverCall.all(isFfm()).stream().filter(c -> c.method().startsWith("launch")).toList();
    launches.forEach(call -> call.makeOn(driver));
    assertThat(launches).hasSizeGreaterThanOrEqualTo(3);
    assertThat(mock.number("mockModeExchanges")).isEqualTo(before);
  }

  @Test
  void aNewDriverTakesTheContextFromAStreamThatIsNoDefaultOne() {
    probeCuda13();
    assertThat(
            DriverCall.all(true).stream()
                .filter(call -> !callsOf(() -> call.makeOn(driver)).equals(call.expectedCalls()))
                .map(DriverCall::method))
        .containsExactly("launch", "isStreamDone");
    assertThat(contextsOf(this::launch)).containsExactly(UNBOUND);
    assertThat(contextsOf(() -> driver.launch(CONTEXT, 2, FUNCTION, LAUNCH)))
        .containsExactly(BOUND);
  }

  @Test
  void aDriverThatWantsAContextGetsOneFromThenOn() {
    for (int code : List.of(201, DriverCodes.INVALID_HANDLE, 709)) {
      probeCuda13();
      mock.failNext("cuLaunchKernel", code);
      assertThat(contextsOf(this::launch)).containsExactly(UNBOUND, BOUND);
      assertThat(contextsOf(this::query)).containsExactly(BOUND);

      probeCuda13();
      mock.failNext("cuStreamQuery", code);
      assertThat(contextsOf(this::query)).containsExactly(UNBOUND, BOUND);
      assertThat(contextsOf(this::launch)).containsExactly(BOUND);
    }
  }

  @Test
  void aLaunchThatIsRefusedForAnotherReasonIsNotRepeated() {
    probeCuda13();
    mock.failNext("cuLaunchKernel", DriverCodes.INVALID_VALUE);
    assertThat(contextsOf(() -> failureOf(this::launch))).containsExactly(UNBOUND);
    assertThat(contextsOf(this::launch)).containsExactly(UNBOUND);
  }

  private void launch() {
    driver.launch(CONTEXT, STREAM, FUNCTION, LAUNCH);
  }

  private void query() {
    assertThat(driver.isStreamDone(CONTEXT, STREAM)).isTrue();
  }

  private void probeCuda13() {
    assumeTrue(isFfm(), "jcuda always binds");
    mock.call("mockSetVersion", 13000, 0);
    try {
      probe();
    } finally {
      mock.call("mockSetVersion", 12000, 0);
    }
  }

  private List<String> contextsOf(Runnable work) {
    return callsOf(work).stream().map(call -> call.replaceFirst(".* in ", "")).toList();
  }
}

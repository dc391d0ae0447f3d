package dev.warpjar.fake;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assumptions.assumeFalse;

import dev.warpjar.Device;
import dev.warpjar.DeviceArray;
import dev.warpjar.Kernel;
import dev.warpjar.Launch;
import dev.warpjar.fake.Finding.Kind;
import dev.warpjar.fake.kernels.Appetites;
import dev.warpjar.model.DeviceLimit;
import dev.warpjar.model.DeviceOutOfMemoryException;
import dev.warpjar.model.DriverCodes;
import dev.warpjar.model.LaunchException;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** What a GPU refuses, the fake refuses, until the user raises the limit. */
class RefusalsTest {
  private static final Launch ONE = Launch.of(1, 1);

  private final StringBuilder printed = new StringBuilder();
  private final FakeBackend fake = FakeBackend.builder().output(printed::append).build();
  private final Device gpu = Device.open(fake);
  private final Appetites kernels = Appetites.load(gpu);
  private final DeviceArray.OfInt out = gpu.allocateInts(1);

  @AfterEach
  void close() {
    gpu.close();
  }

  private static void assumeACubin() {
    assumeFalse(
        Appetites.AREA.ptx().iterator().next().ptx().cubins().isEmpty(),
        "the build found no ptxas");
  }

  @Test
  void registersFromPtxasLimitABlock() {
    assumeACubin();
    Kernel kernel = gpu.load(Appetites.AREA).kernel("many_registers");
    var data = gpu.upload(new double[96]);
    int most = kernel.attributes().maxThreadsPerBlock();
    assertThat(most).isIn(256, 384, 512);
    kernel.launch(Launch.of(1, most), 1, data);
    assertThatThrownBy(() -> kernel.launch(Launch.of(1, most + 1), 1, data))
        .isInstanceOfSatisfying(
            LaunchException.class,
            e -> assertThat(e.code()).isEqualTo(DriverCodes.LAUNCH_OUT_OF_RESOURCES))
        .hasMessageContaining(kernel.attributes().registersPerThread() + " registers");
  }

  @Test
  void withoutACubinItSaysThatItEstimates() {

    try (Device older = Device.open(FakeBackend.builder().profile(DeviceProfile.A100).build())) {
      var data = older.upload(new double[96]);

      Appetites.load(older).many_registers(Launch.of(1, 1024), 1, data);

      Appetites.load(older).recurse(ONE, 100, older.allocateInts(1));
      assertThatThrownBy(older::synchronize).hasMessageContaining("by an estimate");
    }
  }

  @Test
  void recursionOverflowsTheDefaultStack() {
    assumeACubin();
    assertThat(gpu.limit(DeviceLimit.STACK_BYTES)).isEqualTo(1024);
    kernels.recurse(ONE, 5, out);
    assertThat(out.toArray()).containsExactly(6);
    kernels.recurse(ONE, 15, out);
    assertThatThrownBy(gpu::synchronize)
        .hasMessageContaining("DeviceLimit.STACK_BYTES")
        .hasMessageNotContaining("estimate");
    assertThat(fake.findings()).extracting(Finding::kind).containsExactly(Kind.STACK_OVERFLOW);
  }

  @Test
  void aRaisedStackHoldsRecursionAndAlloca() {
    gpu.setLimit(DeviceLimit.STACK_BYTES, 32 << 10);
    kernels.recurse(ONE, 200, out);
    assertThat(out.toArray()).containsExactly(201);
    kernels.grow_frame(ONE, 4096, out);
    assertThat(out.toArray()).containsExactly(5);
  }

  @Test
  void theDefaultBindsAllocaButNoFixedFrame() {
    kernels.large_frame(ONE, 4095, out);
    assertThat(out.toArray()).containsExactly(5);
    kernels.grow_frame(ONE, 8192, out);
    assertThatThrownBy(gpu::synchronize).hasMessageContaining("Stack overflow");
  }

  @Test
  void stacksMustFitTheDevice() {
    assertThatThrownBy(() -> gpu.setLimit(DeviceLimit.STACK_BYTES, 1 << 20))
        .isInstanceOf(IllegalArgumentException.class)
        .hasMessageContaining("500 KiB");
    assertThatThrownBy(() -> gpu.setLimit(DeviceLimit.STACK_BYTES, 500 << 10))
        .isInstanceOf(DeviceOutOfMemoryException.class);
    assumeACubin();
    try (Device small =
        Device.open(
            FakeBackend.builder().profile(DeviceProfile.H100.withMemoryBytes(1 << 30)).build())) {
      assertThatThrownBy(() -> Appetites.load(small).large_frame(ONE, 0, small.allocateInts(1)))
          .isInstanceOf(DeviceOutOfMemoryException.class);
    }
  }

  @Test
  void theHeapCannotGrowOnceItIsUsed() {
    kernels.try_malloc(ONE, 9 << 20, out);
    assertThat(out.toArray()).containsExactly(0);
    assertThatThrownBy(() -> gpu.setLimit(DeviceLimit.MALLOC_HEAP_BYTES, 16 << 20))
        .isInstanceOf(IllegalStateException.class)
        .hasMessageContaining("before the first launch");
    gpu.setLimit(DeviceLimit.MALLOC_HEAP_BYTES, 8 << 20);
  }

  @Test
  void theHeapAndTheBufferGrowBeforeTheirUse() {
    gpu.setLimit(DeviceLimit.MALLOC_HEAP_BYTES, 16 << 20);
    kernels.try_malloc(ONE, 9 << 20, out);
    gpu.setLimit(DeviceLimit.PRINTF_BYTES, 4 << 20);
    kernels.print_lines(ONE, 2000);
    assertThat(gpu.limit(DeviceLimit.PRINTF_BYTES)).isEqualTo(4 << 20);
    assertThat(out.toArray()).containsExactly(1);
    gpu.synchronize();
    assertThat(printed.length()).isEqualTo(2_000_000);
  }

  @Test
  void textBeyondTheBufferIsLost() {
    gpu.setLimit(DeviceLimit.PRINTF_BYTES, 512 << 10);
    kernels.print_lines(ONE, 9000);
    gpu.synchronize();
    assertThat(printed.length()).isEqualTo(8_192_000);
    assertThatThrownBy(() -> gpu.setLimit(DeviceLimit.PRINTF_BYTES, 4 << 20))
        .hasMessageContaining("calls printf");
  }

  @Test
  void messagesGiveCppNames() {
    Kernel filter = gpu.load(Appetites.AREA).kernel("signal::filter<float, 3>");
    var samples = gpu.allocateFloats(4);
    for (ThrowingCallable mistake :
        List.<ThrowingCallable>of(
            () -> filter.launch(ONE, samples),
            () -> filter.launch(ONE, samples, 1f),
            () -> filter.launch(Launch.of(1, 2048), samples, 1),
            () -> gpu.load(Appetites.AREA).kernel("filter"),
            () -> {
              filter.launch(ONE, samples, 4);
              gpu.synchronize();
            })) {
      assertThatThrownBy(mistake)
          .hasMessageContaining("signal::filter<float, 3>")
          .hasMessageNotContaining("_Z");
    }
    assertThat(fake.findings().getFirst().message()).contains("variable signal::gains");
    assertThat(filter.toString()).doesNotContain("_Z");
  }

  static List<String> recordedOnAnH200() {
    return Records.lines("limits.txt");
  }

  @ParameterizedTest
  @MethodSource("recordedOnAnH200")
  void answersAsAGpuDid(String row) {
    assumeACubin();
    String[] columns = row.split(" \\| ", -1);
    // These go beyond the stack, which that GPU did not notice.
    boolean overflows = row.matches("(grow_frame (300|4096)|recurse 1[01]) .*");
    AtomicLong lines = new AtomicLong();
    var h200 =
        FakeBackend.builder()
            .profile(DeviceProfile.H100.withMemoryBytes(139L << 30))
            .output(_ -> lines.incrementAndGet());
    try (Device fresh = Device.open(h200.build())) {
      assertThat(LimitQuestions.answer(fresh, columns[0]))
          .isEqualTo(overflows ? "DeviceFaultException" : columns[1]);
    }
    long onGpu = Long.parseLong(columns[2]);
    assertThat(lines).hasValueBetween(onGpu * 9 / 10, onGpu);
  }
}

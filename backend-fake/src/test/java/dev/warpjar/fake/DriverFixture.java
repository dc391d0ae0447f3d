package dev.warpjar.fake;

import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;

import dev.warpjar.model.Dim3;
import dev.warpjar.model.DriverException;
import dev.warpjar.ptx.KernelParameter;
import dev.warpjar.ptx.KernelSignature;
import dev.warpjar.spi.Driver;
import dev.warpjar.spi.KernelLaunch;
import dev.warpjar.spi.Probe;
import java.lang.foreign.MemorySegment;
import java.util.List;
import java.util.stream.Stream;

/** One device of a fake, used through its driver with no api in between. */
final class DriverFixture {
  /** Each thread adds 1 to its own int. */
  static final String INCREMENT =
      """
      mov.u32 value, %tid.x;
      mad.wide.u32 address, value, 4, address;
      ld.global.u32 value, [address];
      add.u32 value, value, 1;
      st.global.u32 [address], value;
      """;

  final FakeBackend fake;
  final Driver driver;
  final long context;
  final long stream;

  DriverFixture(FakeBackend fake, int ordinal) {
    this.fake = fake;
    driver = ((Probe.Ready) fake.probe()).driver();
    context = driver.retainContext(ordinal);
    stream = newStream();
  }

  DriverFixture(FakeBackend.Builder settings) {
    this(settings.build(), 0);
  }

  DriverFixture() {
    this(FakeBackend.builder());
  }

  static void assertRefused(int code, Runnable call) {
    assertThatExceptionOfType(DriverException.class)
        .isThrownBy(call::run)
        .extracting(DriverException::code)
        .isEqualTo(code);
  }

  <T> T feature(Class<T> type) {
    return driver.feature(type).orElseThrow();
  }

  long newStream() {
    return driver.createStream(context);
  }

  long allocate(long bytes) {
    return driver.allocate(context, bytes);
  }

  void fillInts(long on, long address, int value, long count) {
    driver.fill(context, on, address, value, Integer.BYTES, count);
  }

  /** Loads a module with a kernel k, whose body finds its one argument in {@code address}. */
  long module(String declarations, String body) {
    String ptx =
        """
        .version 8.0
        .target sm_75
        .address_size 64
        %s
        .visible .entry k(.param .u64 data) {
          .reg .b64 address; .reg .b32 value; .reg .pred p;
          ld.param.u64 address, [data];
          %s
          ret;
        }
        """
            .formatted(declarations, body);
    return driver.loadModule(context, ptx.getBytes(UTF_8));
  }

  long kernel(String body) {
    return driver.function(context, module("", body), "k");
  }

  void launch(long on, long kernel, int threads, long data) {
    launch(on, kernel, Dim3.of(1), Dim3.of(threads), 0, data);
  }

  void launch(long on, long kernel, Dim3 grid, Dim3 block, int sharedBytes, long data) {
    driver.launch(context, on, kernel, new OneArgument(grid, block, sharedBytes, data));
  }

  void order(long first, long then) {
    long event = driver.createEvent(context, false);
    driver.recordEvent(context, first, event);
    driver.waitForEvent(context, then, event);
  }

  void await(long on) {
    while (!driver.isStreamDone(context, on)) {
      Thread.onSpinWait();
    }
  }

  /** Downloads behind the work of {@link #stream}. */
  MemorySegment download(long address, long bytes) {
    MemorySegment pinned = driver.allocatePinned(context, bytes);
    try {
      driver.copyToHost(context, stream, address, pinned, 0, bytes);
      await(stream);
      return MemorySegment.ofArray(new long[(int) Math.ceilDiv(bytes, Long.BYTES)])
          .asSlice(0, bytes)
          .copyFrom(pinned);
    } finally {
      driver.freePinned(context, pinned);
    }
  }

  int[] ints(long address, int count) {
    return download(address, (long) count * Integer.BYTES).toArray(JAVA_INT);
  }

  Stream<Finding.Kind> findingKinds() {
    return fake.findings().stream().map(Finding::kind);
  }

  String firstFinding() {
    return fake.findings().getFirst().message();
  }

  private record OneArgument(Dim3 grid, Dim3 block, int sharedBytes, long data)
      implements KernelLaunch {
    @Override
    public KernelSignature signature() {
      return new KernelSignature(
          "k", List.of(new KernelParameter("data", "int*", KernelParameter.Kind.POINTER, 8, 8)));
    }

    @Override
    public long kernelParams() {
      throw new UnsupportedOperationException("The fake reads arguments one by one.");
    }

    @Override
    public MemorySegment argument(int index) {
      return MemorySegment.ofArray(new long[] {data});
    }
  }
}

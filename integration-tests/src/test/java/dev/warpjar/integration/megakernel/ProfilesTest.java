package dev.warpjar.integration.megakernel;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.warpjar.Device;
import dev.warpjar.DeviceOptions;
import dev.warpjar.fake.DeviceProfile;
import dev.warpjar.fake.FakeBackend;
import dev.warpjar.fake.Finding;
import dev.warpjar.megakernel.CudaMegakernelDeviceKey;
import dev.warpjar.megakernel.Iteration;
import dev.warpjar.megakernel.Plan;
import dev.warpjar.megakernel.PlanCache;
import dev.warpjar.megakernel.Strategy;
import dev.warpjar.model.DeviceOutOfMemoryException;
import dev.warpjar.model.WaitInterruptedException;
import dev.warpjar.model.WarpjarException;
import dev.warpjar.spi.DeviceAttribute;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Megakernels on fake devices of other kinds. */
class ProfilesTest {
  private static final DeviceProfile WITHOUT_GRID_SYNC =
      DeviceProfile.T4.with(DeviceAttribute.COOPERATIVE_LAUNCH, 0);

  private static Device open(DeviceProfile profile) {
    return Device.open(FakeBackend.builder().profile(profile).build());
  }

  @Test
  void withoutGridSyncTheOtherStrategiesRun() {
    FakeBackend fake = FakeBackend.builder().profile(WITHOUT_GRID_SYNC).build();
    try (Device gpu = Device.open(fake)) {
      assertThat(CudaMegakernelDeviceKey.from(gpu.caps()))
          .isEqualTo(new CudaMegakernelDeviceKey(7, 5, 32, false, true, 1024));
      assertThat(new Loops(gpu, 200, it -> it).level(100, 200).explain())
          .contains("FUSED cannot run: the device or its backend has no cooperative launch");
      for (Strategy strategy : new Strategy[] {Strategy.GRAPH, Strategy.HOST_LOOP}) {
        Loops loops = new Loops(gpu, 600, it -> it.withStrategy(strategy));
        loops.mix(2);
        loops.level(100, 300);
        loops.decay(100);
      }
      assertThatThrownBy(() -> new Loops(gpu, 9, it -> it.withStrategy(Strategy.FUSED)).mix(1))
          .isInstanceOf(UnsupportedOperationException.class)
          .hasMessageContainingAll("mix cannot run as FUSED", "no cooperative launch");
    }
    assertThat(fake.findings()).isEmpty();
  }

  @ParameterizedTest
  @ValueSource(longs = {1, 2, 3, 4})
  void theBarrierHoldsInAnySchedule(long seed) {
    FakeBackend fake = FakeBackend.builder().seed(seed).build();
    try (Device gpu = Device.open(fake)) {
      Loops loops = new Loops(gpu, 300, it -> it.withStrategy(Strategy.FUSED).withBlocks(4));
      loops.mix(3);
      loops.level(100, 100);
      loops.decay(100);
    }
    assertThat(fake.findings()).isEmpty();
  }

  @Test
  void aMissingDependencyIsADataRace() {
    FakeBackend fake = new FakeBackend();
    try (Device gpu = Device.open(fake)) {
      var values = gpu.upload(new int[128]);
      var low = gpu.allocateInts(128);
      Iteration fused = Iteration.over(128, 1).withStrategy(Strategy.FUSED).withBlocks(2);
      Iterations.load(gpu).careless(fused, new Iterations.Mixing(values, low, low));
    }
    assertThat(fake.findings()).map(Finding::kind).contains(Finding.Kind.DATA_RACE);
  }

  @Test
  void cardsOfOneKindShareAPlanButNotItsGridOrBudget() {
    PlanCache cache = new PlanCache(4);
    Iteration large = Iteration.over(1 << 24, 100).withCache(cache).withStrategy(Strategy.GRAPH);
    DeviceProfile small = DeviceProfile.H100.with(DeviceAttribute.MULTIPROCESSOR_COUNT, 66);
    try (Device whole = open(DeviceProfile.H100);
        Device half = open(small.withMemoryBytes(1L << 30))) {
      Plan first = Iterations.load(whole).mix().plan(large);
      Plan second = Iterations.load(half).mix().plan(large);
      assertThat(cache.statistics()).isEqualTo(new PlanCache.Statistics(1, 1, 0, 1));
      assertThat(first.blocks()).isEqualTo(2 * second.blocks());

      try (var _ = half.allocateBytes((1L << 30) - (160 << 20))) {
        assertThat(Iterations.load(half).mix().plan(large).scratchBytes()).isEqualTo(128 << 20);
      }
      assertThat(Iterations.load(half).mix().plan(large).scratchBytes()).isEqualTo(192 << 20);
    }
  }

  @Test
  void thePoolsBudgetBindsScratch() {
    DeviceOptions options = DeviceOptions.DEFAULT.withMemoryBudget(1 << 20);
    try (Device gpu = Device.open(new FakeBackend(), options)) {
      assertThatThrownBy(() -> Iterations.load(gpu).mix().plan(Iteration.over(1 << 20, 1)))
          .isInstanceOf(DeviceOutOfMemoryException.class)
          .hasMessageContainingAll("needs 8388608 bytes", "Close other arrays");
    }
  }

  @Test
  void aBlockThatTheDeviceCannotHoldIsNamed() {
    try (Device gpu = open(DeviceProfile.H100.with(DeviceAttribute.MAX_THREADS_PER_BLOCK, 256))) {
      assertThatThrownBy(() -> Iterations.load(gpu).decay())
          .isInstanceOf(WarpjarException.class)
          .hasMessageContainingAll("512 threads of megakernel decay", "threads(N)");
      new Loops(gpu, 100, it -> it).mix(1);
    }
  }

  @ParameterizedTest
  @CsvSource({"HOST_LOOP, true", "HOST_LOOP, false", "GRAPH, false"})
  void anInterruptedHostQueuesNoMoreRounds(Strategy strategy, boolean withCondition) {
    try (Device gpu = Device.open(new FakeBackend());
        var values = gpu.upload(new int[] {64});
        var low = gpu.upload(new int[1]);
        var high = gpu.upload(new int[1])) {
      Iterations kernels = Iterations.load(gpu);
      Iteration iteration = Iteration.over(1, 100).withStrategy(strategy);
      ThrowingCallable run =
          withCondition
              ? () -> kernels.decay(iteration, new Iterations.Decay(values, low, 0))
              : () -> kernels.mix(iteration, new Iterations.Mixing(values, low, high));
      Thread.currentThread().interrupt();
      Throwable thrown = catchThrowable(run);
      assertThat(Thread.interrupted()).isTrue();
      assertThat(thrown).isInstanceOf(WaitInterruptedException.class);
      assertThat(values.toArray()).containsExactly(64);
      assertThat(gpu.openResources()).hasSize(3);
    }
  }

  @Test
  void aRefusedRunLeavesNothingBehind() {
    try (Device gpu = Device.open(new FakeBackend());
        Device other = Device.open(new FakeBackend())) {
      Iterations kernels = Iterations.load(gpu);
      var closed = gpu.allocateInts(8);
      closed.close();
      var state = new Iterations.Ramp(8, 1, closed, closed);
      Iteration iteration = Iteration.over(8, 5);
      for (Strategy strategy : Strategy.values()) {
        assertThatThrownBy(() -> kernels.level(iteration.withStrategy(strategy), state))
            .hasMessageContainingAll(
                "pointer at byte 8 of argument 1 (state)", "level::", "closed array");
      }
      assertThatThrownBy(() -> kernels.level(iteration.on(other.defaultStream()), state))
          .hasMessageContaining("different Devices");
      assertThatThrownBy(
              () -> gpu.defaultStream().recordGraph(() -> kernels.level(iteration, state)))
          .hasMessageContaining("while a graph is recorded");
      assertThat(gpu.openResources()).isEmpty();
      new Loops(gpu, 100, it -> it).level(100, 300);
    }
  }
}

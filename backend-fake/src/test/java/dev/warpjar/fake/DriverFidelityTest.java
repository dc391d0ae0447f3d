package dev.warpjar.fake;

import static dev.warpjar.fake.DriverFixture.assertRefused;
import static dev.warpjar.model.DriverCodes.ILLEGAL_ADDRESS;
import static dev.warpjar.model.DriverCodes.INVALID_HANDLE;
import static dev.warpjar.model.DriverCodes.INVALID_VALUE;
import static org.assertj.core.api.Assertions.assertThat;

import dev.warpjar.model.Dim3;
import dev.warpjar.ptx.PtxTier;
import dev.warpjar.spi.DeviceAttribute;
import dev.warpjar.spi.Driver;
import java.util.function.IntConsumer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The driver means what it says about devices, limits and modules. */
class DriverFidelityTest {
  @Test
  void eachContextIsItsOwnDevice() {
    FakeBackend fake = FakeBackend.builder().devices(2).build();
    DriverFixture first = new DriverFixture(fake, 0);
    DriverFixture second = new DriverFixture(fake, 1);
    Driver driver = first.driver;
    long array = second.allocate(1 << 20);

    assertThat(driver.freeMemoryBytes(first.context)).isEqualTo(driver.deviceMemoryBytes(0));
    assertThat(driver.freeMemoryBytes(second.context))
        .isEqualTo(driver.deviceMemoryBytes(1) - (1 << 20));
    assertThat(driver.deviceUuid(1)).isNotEqualTo(driver.deviceUuid(0));
    assertRefused(INVALID_VALUE, () -> driver.free(first.context, array));
    assertRefused(INVALID_HANDLE, () -> first.launch(first.stream, second.kernel(""), 1, 0));
    assertRefused(INVALID_HANDLE, () -> first.launch(second.stream, first.kernel(""), 1, 0));
    assertRefused(INVALID_HANDLE, () -> driver.function(first.context, second.module("", ""), "k"));
  }

  @ParameterizedTest
  @EnumSource(
      mode = EnumSource.Mode.MATCH_ANY,
      names = {"MAX_(BLOCK|GRID)_DIM_.", "MAX_(THREADS|SHARED_MEMORY)_PER_BLOCK"})
  void theLimitThatIsReportedIsEnforced(DeviceAttribute limit) {
    var gpu = new DriverFixture(FakeBackend.builder().profile(DeviceProfile.H100.with(limit, 5)));
    long kernel = gpu.kernel("");
    Dim3 one = Dim3.of(1);
    IntConsumer launch =
        size -> {
          Dim3 box =
              switch (limit) {
                case MAX_BLOCK_DIM_Y, MAX_GRID_DIM_Y -> new Dim3(1, size, 1);
                case MAX_BLOCK_DIM_Z, MAX_GRID_DIM_Z -> new Dim3(1, 1, size);
                default -> Dim3.of(size);
              };
          switch (limit) {
            case MAX_SHARED_MEMORY_PER_BLOCK -> gpu.launch(gpu.stream, kernel, one, one, size, 0);
            case MAX_GRID_DIM_X, MAX_GRID_DIM_Y, MAX_GRID_DIM_Z ->
                gpu.launch(gpu.stream, kernel, box, one, 0, 0);
            default -> gpu.launch(gpu.stream, kernel, one, box, 0, 0);
          }
        };

    assertThat(gpu.driver.deviceAttribute(0, limit)).isEqualTo(5);
    launch.accept(5);
    gpu.await(gpu.stream);
    assertRefused(INVALID_VALUE, () -> launch.accept(6));
  }

  @Test
  void nothingOfAnUnloadedModuleIsLeft() {
    DriverFixture gpu = new DriverFixture();
    Driver driver = gpu.driver;
    long free = driver.freeMemoryBytes(gpu.context);
    long module = gpu.module(".global .u32 table[1024];", "");
    long kernel = driver.function(gpu.context, module, "k");
    long table = driver.variable(gpu.context, module, "table").address();
    assertRefused(INVALID_VALUE, () -> driver.free(gpu.context, table));
    assertThat(driver.freeMemoryBytes(gpu.context)).isEqualTo(free - 4096);

    driver.unloadModule(gpu.context, module);

    assertThat(driver.freeMemoryBytes(gpu.context)).isEqualTo(free);
    assertRefused(INVALID_HANDLE, () -> gpu.launch(gpu.stream, kernel, 1, 0));
    assertRefused(INVALID_HANDLE, () -> driver.function(gpu.context, module, "k"));
    assertRefused(INVALID_HANDLE, () -> driver.variable(gpu.context, module, "table"));
    assertRefused(ILLEGAL_ADDRESS, () -> gpu.ints(table, 1));
    assertThat(gpu.firstFinding()).contains("Use after free", "variable table");
  }

  @Test
  void aVectorRegisterIsOneArgument() {
    DriverFixture device = new DriverFixture();
    long module =
        device.module(
            ".func (.reg .v2 .u32 turned) turn(.reg .v2 .u32 pair) { mov.v2.u32 turned, {pair.y, pair.x}; ret; }",
            ".reg .v2 .u32 given, got; mov.v2.u32 given, {1, 2}; call (got), turn, (given); st.v2.u32 [address], got;");
    long data = device.allocate(8);
    device.launch(device.stream, device.driver.function(device.context, module, "k"), 1, data);
    assertThat(device.ints(data, 2)).containsExactly(2, 1);
  }

  @ParameterizedTest
  @ValueSource(strings = {".shared", ".local"})
  void freshMemoryIsPoisonEvenWithoutChecks(String space) {
    DriverFixture device = new DriverFixture(FakeBackend.builder().checks(false));
    long data = device.allocate(8);
    long kernel =
        device.kernel(
            "%s .u32 fresh; ld%<s.u32 value, [fresh]; st.u32 [address], value; st%<s.u32 [fresh], 0;"
                .formatted(space));
    device.launch(device.stream, kernel, Dim3.of(3), Dim3.of(1), 0, data);
    assertThat(device.ints(data, 2)).containsOnly(0x7FFB7FFB);
  }

  @ParameterizedTest
  @CsvSource({
    "sm_87, 16, 1",
    "sm_100, 32, 0",
    "sm_101, 24, 1",
    "sm_103, 32, 0",
    "sm_110, 24, 1",
    "sm_120, 24, 0"
  })
  void eachCapabilityHasItsOwnLimits(String tier, int blocks, int integrated) {
    DeviceProfile profile = DeviceProfile.of(PtxTier.parse(tier));
    assertThat(profile.attribute(DeviceAttribute.MAX_BLOCKS_PER_MULTIPROCESSOR)).isEqualTo(blocks);
    assertThat(profile.attribute(DeviceAttribute.INTEGRATED)).isEqualTo(integrated);
  }

  @Test
  void aFindingSpellsItsFileAsTheUserDoes() {
    DriverFixture device = new DriverFixture();
    long module =
        device.module(".file 1 \"caf\\303\\251.cu\"", ".loc 1 7 1\n ld.u32 value, [address];");
    device.launch(
        device.stream, device.driver.function(device.context, module, "k"), 1, device.allocate(4));
    device.await(device.stream);
    assertThat(device.firstFinding()).contains("café.cu:7");
  }
}

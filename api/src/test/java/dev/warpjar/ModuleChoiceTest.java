package dev.warpjar;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;
import static org.mockito.ArgumentMatchers.any;
import static org.mockito.ArgumentMatchers.anyLong;
import static org.mockito.Mockito.doReturn;
import static org.mockito.Mockito.doThrow;
import static org.mockito.Mockito.never;
import static org.mockito.Mockito.spy;
import static org.mockito.Mockito.verify;

import dev.warpjar.area.AreaPtx;
import dev.warpjar.area.EmbeddedPtx;
import dev.warpjar.area.KernelArea;
import dev.warpjar.area.ModuleRequest;
import dev.warpjar.area.ModuleRequest.Artifact;
import dev.warpjar.model.DriverCodes;
import dev.warpjar.model.DriverException;
import dev.warpjar.model.ModuleLoadException;
import dev.warpjar.model.WarpjarException;
import dev.warpjar.ptx.ComputeCapability;
import dev.warpjar.ptx.CudaVersion;
import dev.warpjar.ptx.KernelSignature;
import dev.warpjar.ptx.PtxTier;
import java.util.List;
import org.junit.jupiter.api.Test;

/** The mock device has capability 8.6. */
class ModuleChoiceTest {
  private final ManualDriver driver = spy(new ManualDriver());

  private record Area(String name, AreaPtx ptx, List<KernelSignature> kernels)
      implements KernelArea {}

  /** Each variant is its tier, then the targets of its cubins. */
  private static KernelArea area(String... variants) {
    AreaPtx ptx = AreaPtx.EMPTY;
    for (String variant : variants) {
      List<String> tiers = List.of(variant.split(" ", -1));
      EmbeddedPtx text =
          EmbeddedPtx.of(".version 8.8 .target " + tiers.getFirst() + " .address_size 64");
      for (String target : tiers.subList(1, tiers.size())) {
        var cubin = new EmbeddedPtx.Cubin(PtxTier.parse(target), new CudaVersion(12, 9));
        text = text.withCubin(cubin, new byte[] {(byte) target.hashCode()});
      }
      ptx = ptx.with(PtxTier.parse(tiers.getFirst()), text);
    }
    return new Area("demo", ptx, List.of());
  }

  private ModuleRequest<?> load(DeviceOptions options, KernelArea area) {
    try (Device gpu = Device.open(ManualDriver.backendOf(driver), options)) {
      return gpu.load(area).request();
    }
  }

  private ModuleRequest<?> load(KernelArea area) {
    return load(DeviceOptions.DEFAULT, area);
  }

  @Test
  void theBestTierRunsFromItsExactCubinOrItsPtx() {
    assertThat(load(area("sm_75 sm_86", "sm_80 sm_86", "sm_90")))
        .extracting(request -> request.tier().toString(), ModuleRequest::artifact)
        .containsExactly("sm_80", Artifact.CUBIN);
    assertThat(load(area("sm_75 sm_86", "sm_80 sm_80")))
        .extracting(request -> request.tier().toString(), ModuleRequest::artifact)
        .containsExactly("sm_80", Artifact.PTX);
  }

  @Test
  void optionsLimitTheTierAndForceTheJit() {
    DeviceOptions options =
        DeviceOptions.DEFAULT.withTierLimit(PtxTier.BASELINE).withForcedJit(true);
    assertThat(load(options, area("sm_75 sm_86", "sm_80 sm_86")))
        .extracting(ModuleRequest::tier, ModuleRequest::artifact)
        .containsExactly(PtxTier.BASELINE, Artifact.PTX);
  }

  @Test
  void aBackendWithoutCubinsGetsPtx() {
    doReturn(false).when(driver).acceptsCubins();
    assertThat(load(area("sm_80 sm_86")).artifact()).isEqualTo(Artifact.PTX);
  }

  @Test
  void aDriverTooOldForThePtxGetsACompatibleCubin() {
    doReturn(new CudaVersion(12, 2)).when(driver).version();
    assertThat(load(area("sm_75 sm_75 sm_80 sm_89")).cubin().orElseThrow().target())
        .hasToString("sm_80");
  }

  @Test
  void aRefusalCarriesTheLogAndTriesNoOtherVariant() {
    doThrow(new DriverException(DriverCodes.INVALID_PTX, "cuModuleLoadDataEx", "line 3: no"))
        .when(driver)
        .loadModule(anyLong(), any());
    assertThatExceptionOfType(ModuleLoadException.class)
        .isThrownBy(() -> load(area("sm_75", "sm_80")))
        .withMessageContaining("line 3: no");
    verify(driver).loadModule(anyLong(), any());
  }

  @Test
  void aDriverThatCannotCompileDoesNotBlameThePtx() {
    doThrow(
            new DriverException(221, "cuModuleLoadDataEx", ""),
            new DriverException(223, "cuModuleLoadDataEx", ""))
        .when(driver)
        .loadModule(anyLong(), any());
    assertThatExceptionOfType(ModuleLoadException.class)
        .isThrownBy(() -> load(area("sm_75")))
        .withMessageContaining("libnvidia-ptxjitcompiler");
    assertThatExceptionOfType(ModuleLoadException.class)
        .isThrownBy(() -> load(area("sm_75")))
        .withMessageContaining("CUDA_DISABLE_PTX_JIT");
  }

  @Test
  void whereNothingRunsEachVariantGivesItsReason() {
    DeviceOptions options = DeviceOptions.DEFAULT.withTierLimit(PtxTier.BASELINE);
    assertThatExceptionOfType(WarpjarException.class)
        .isThrownBy(() -> load(options, area("sm_80", "sm_89", "sm_90a", "sm_100f")))
        .withMessageContainingAll(
            "sm_80 is above the tier limit sm_75",
            "sm_89 needs capability 8.9 or above",
            "sm_90a needs exactly capability 9.0",
            "sm_100f needs capability 10.0 or a later 10.x");
  }

  @Test
  void equalRequestsShareOneModuleAndLogOneLine() {
    try (Device gpu = Device.open(ManualDriver.backendOf(driver))) {
      KernelModule[] modules = new KernelModule[2];
      List<String> log =
          Fixture.logOf(
              () -> {
                modules[0] = gpu.load(area("sm_80 sm_86"));
                modules[1] = gpu.load(area("sm_80 sm_86"));
              });
      assertThat(log).singleElement().asString().contains("demo", "sm_86", "Manual 0");
      verify(driver).loadModule(anyLong(), any());

      modules[0].close();
      modules[0].close();
      verify(driver, never()).unloadModule(anyLong(), anyLong());
      modules[1].close();
      verify(driver).unloadModule(anyLong(), anyLong());
    }
  }

  @Test
  void aTegrasCubinRunsOnNoOtherGpu() {
    var orin = new EmbeddedPtx.Cubin(PtxTier.parse("sm_87"), new CudaVersion(12, 9));
    assertThat(orin.runsOn(new ComputeCapability(8, 9))).isFalse();
    assertThat(orin.runsOn(new ComputeCapability(8, 7))).isTrue();
  }
}

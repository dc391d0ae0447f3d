package dev.warpjar.runtime;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;
import static org.mockito.ArgumentMatchers.any;
import static org.mockito.ArgumentMatchers.eq;
import static org.mockito.Mockito.mock;
import static org.mockito.Mockito.when;

import dev.warpjar.area.KernelArea;
import dev.warpjar.area.ModuleRequest;
import dev.warpjar.model.CompilationException;
import dev.warpjar.model.WarpjarException;
import dev.warpjar.ptx.ComputeCapability;
import dev.warpjar.ptx.CudaVersion;
import dev.warpjar.ptx.KernelSignature;
import dev.warpjar.ptx.PtxTier;
import dev.warpjar.spi.Probe;
import dev.warpjar.spi.toolkit.SourceCompiler;
import dev.warpjar.spi.toolkit.SourceCompiler.Result;
import java.lang.foreign.MemorySegment;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.Test;

class SourceCompilationTest {
  private static final ComputeCapability HOPPER = new ComputeCapability(9, 0);

  private final SourceCompiler compiler = mock(SourceCompiler.class);

  private KernelArea compile() {
    return SourceCompilation.among(List.of(compiler))
        .compile("demo", "text", Map.of(), List.of("-DN=1"), PtxTier.of(HOPPER));
  }

  @Test
  void theAreaHasTheKernelsAndTheCubin() {
    String ptx = ".version 8.0 .target sm_90 .address_size 64 .visible .entry go() { ret; }";
    when(compiler.version()).thenReturn(new CudaVersion(13, 0));
    when(compiler.compile(
            eq("demo.cu"), eq("text"), any(), eq(List.of("-DN=1", "--gpu-architecture=sm_90"))))
        .thenReturn(new Result.Compiled(ptx, MemorySegment.ofArray(new byte[] {1}), ""));

    KernelArea area = compile();
    assertThat(area.kernels()).extracting(KernelSignature::name).containsExactly("go");
    assertThat(area.ptx().driverRequest(area, HOPPER).map(ModuleRequest::read))
        .contains(new byte[] {1});
  }

  @Test
  void aNewerDeviceGetsTheNewestKnownTier() {
    when(compiler.targets()).thenReturn(List.of(new ComputeCapability(7, 5), HOPPER));
    assertThat(SourceCompilation.among(List.of(compiler)).tierFor(new ComputeCapability(12, 0)))
        .hasToString("sm_90");
  }

  @Test
  void aFailureCarriesTheLog() {
    when(compiler.compile(any(), any(), any(), any()))
        .thenReturn(new Result.Failed("demo.cu(1): error"));
    assertThatExceptionOfType(CompilationException.class)
        .isThrownBy(this::compile)
        .withMessageEndingWith("demo.cu(1): error");
  }

  @Test
  void aMissingLibraryGivesItsRemedy() {
    when(compiler.obstacle()).thenReturn(Optional.of(new Probe.Missing("no NVRTC", "install it")));
    assertThatExceptionOfType(WarpjarException.class)
        .isThrownBy(this::compile)
        .withMessageContaining("no NVRTC; install it");
  }
}

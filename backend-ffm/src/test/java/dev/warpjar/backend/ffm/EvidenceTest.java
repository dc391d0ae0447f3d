package dev.warpjar.backend.ffm;

import static dev.warpjar.backend.ffm.MockInstallation.search;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.warpjar.backend.ffm.DriverSymbol.Need;
import dev.warpjar.model.CudaAbiEvidence;
import dev.warpjar.model.CudaSymbolEvidence;
import dev.warpjar.ptx.CudaVersion;
import dev.warpjar.spi.Probe;
import dev.warpjar.spi.toolkit.Gemm.Library;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class EvidenceTest {
  private static MockInstallation mocks;

  @BeforeAll
  static void compile(@TempDir Path folder) throws Exception {
    mocks = new MockInstallation(folder);
  }

  @Test
  void aWholeInstallationIsCompleteWhateverTheRuntime() throws Exception {
    Path folder = mocks.install();
    Files.writeString(folder.resolve("libcudart.so.13"), "not a library");

    CudaAbiEvidence evidence = search(folder).evidence();

    assertThat(evidence.isComplete()).isTrue();
    assertThat(evidence.supportsHalfMatmul()).isTrue();
    assertThat(evidence.driverVersion()).contains(new CudaVersion(13, 0));
    assertThat(evidence.cublas().location()).contains(folder + "/libcublas.so.13");
    assertThat(evidence.cublasLt().version()).contains("13.1.4");
    assertThat(evidence.runtime().location()).isEmpty();
  }

  @ParameterizedTest
  @EnumSource
  void aBlasSymbolIsMissed(BlasSymbol symbol) throws Exception {
    boolean optional = symbol.need == Need.OPTIONAL;
    boolean lt = symbol.library == Library.CUBLAS_LT;

    FfmCudaLibraries libraries = search(mocks.install(symbol.exportedName));

    CudaAbiEvidence evidence = libraries.evidence();
    assertLacksOnly(lt ? evidence.cublasLt() : evidence.cublas(), symbol.exportedName, optional);
    assertThat(evidence.isComplete()).isEqualTo(optional);
    assertThat(evidence.supportsHalfMatmul())
        .isEqualTo(optional || (!lt && symbol != BlasSymbol.GEMM));
    assertThat(libraries.obstacle(symbol.library).isEmpty()).isEqualTo(optional);
    assertThat(libraries.obstacle(lt ? Library.CUBLAS : Library.CUBLAS_LT)).isEmpty();
  }

  @ParameterizedTest
  @EnumSource
  void aDriverSymbolIsMissed(DriverSymbol symbol) throws Exception {
    boolean optional = symbol.need == Need.OPTIONAL;

    CudaAbiEvidence evidence = search(mocks.install(symbol.exportedName)).evidence();

    assertLacksOnly(evidence.driver(), symbol.exportedName, optional);
    assertThat(evidence.isComplete()).isEqualTo(optional);
    assertThat(evidence.supportsHalfMatmul()).isTrue();
    assertThat(evidence.driverVersion().isEmpty())
        .isEqualTo(symbol == DriverSymbol.DRIVER_GET_VERSION);
  }

  private static void assertLacksOnly(
      CudaAbiEvidence.Library library, String name, boolean optional) {
    assertThat(optional ? library.optionalSymbols() : library.symbols())
        .filteredOn(symbol -> !symbol.present())
        .containsExactly(new CudaSymbolEvidence(name, false));
  }

  @Test
  void aMissingLibraryListsItsSymbolsAndPlacesAndSparesTheRest() throws Exception {
    Path folder = mocks.install();
    Files.delete(folder.resolve(MockInstallation.CUBLAS));

    FfmCudaLibraries libraries = search(folder);

    CudaAbiEvidence evidence = libraries.evidence();
    assumeTrue(evidence.cublas().location().isEmpty(), "this machine has a cuBLAS of its own");
    assertThat(evidence.cublas().symbols()).isNotEmpty().noneMatch(CudaSymbolEvidence::present);
    assertThat(evidence.cublas().tried()).contains(folder + "/libcublas.so.13", "libcublas.so.13");
    assertThat(evidence.cublasLt().isComplete()).isTrue();
    assertThat(evidence.driver().isComplete()).isTrue();
    assertThat(evidence.isComplete()).isFalse();
    assertThat(evidence.supportsHalfMatmul()).isFalse();
    assertThat(libraries.obstacle(Library.CUBLAS).orElseThrow().reason()).contains("not found");
  }

  @Test
  void aDamagedLibraryIsNamed() throws Exception {
    Path damaged = Files.writeString(mocks.install().resolve(MockInstallation.CUBLAS_LT), "oops");

    assertThat(search(damaged.getParent()).obstacle(Library.CUBLAS_LT).orElseThrow().reason())
        .isEqualTo(damaged + " exists but cannot be loaded");
  }

  @Test
  void aReleaseThatTheDriverCannotRunIsNamed() throws Exception {
    Path folder = mocks.install();
    Files.write(folder.resolve(MockInstallation.DRIVER), mocks.driver(12040));

    assertThat(search(folder).obstacle(Library.CUBLAS))
        .contains(
            new Probe.Missing(
                "cuBLAS 13.1.4 is too new for a driver of CUDA 12.4",
                "upgrade to driver 580 (CUDA 13.0), or install cuBLAS for CUDA 12"));
  }

  @Test
  void anOldReleaseBehindANameWithoutAVersionIsNotUsed() throws Exception {
    Path folder = mocks.install();
    Files.delete(folder.resolve(MockInstallation.CUBLAS_LT));
    Files.write(folder.resolve("libcublasLt.so"), mocks.cublas("#define MAJOR 10"));

    assertThat(search(folder).obstacle(Library.CUBLAS_LT).orElseThrow().reason())
        .isEqualTo("cuBLASLt 10.1.4 is not of CUDA 12 or 13");
  }

  @Test
  void librariesOfDifferentReleasesAreNotUsed() throws Exception {
    Path folder = mocks.install();
    Files.write(folder.resolve(MockInstallation.CUBLAS), mocks.cublas("#define MINOR 2"));

    assertThat(search(folder).obstacle(Library.CUBLAS_LT).orElseThrow().reason())
        .isEqualTo("cuBLAS 13.2.4 and cuBLASLt 13.1.4 are of different releases");
  }
}

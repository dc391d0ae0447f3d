package dev.warpjar.backend.ffm;

import dev.warpjar.backend.common.LibrarySearch;
import dev.warpjar.model.CudaAbiEvidence;
import dev.warpjar.model.WarpjarException;
import dev.warpjar.ptx.CudaVersion;
import dev.warpjar.spi.Probe;
import dev.warpjar.spi.toolkit.CudaLibraries;
import dev.warpjar.spi.toolkit.Gemm;
import java.io.File;
import java.lang.foreign.Arena;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** cuBLAS and cuBLASLt, for this backend and for any other that works in the driver's contexts. */
public final class FfmCudaLibraries implements CudaLibraries {
  private static final String NAME_THE_FOLDER =
      "name its folder in -D" + LibrarySearch.PATH_PROPERTY;

  private @Nullable Installation installation;
  private @Nullable Libcublas bound;

  /** Called by {@link java.util.ServiceLoader}. */
  public FfmCudaLibraries() {}

  private synchronized Installation installation() {
    if (installation == null) {
      try {
        installation = Installation.survey(LibrarySearch.ofThisProcess());
      } catch (IllegalCallerException e) {
        Module module = getClass().getModule();
        throw new WarpjarException(
            "The JVM denies native access. Start it with --enable-native-access="
                + (module.isNamed() ? module.getName() : "ALL-UNNAMED"),
            e);
      }
    }
    return installation;
  }

  @Override
  public CudaAbiEvidence evidence() {
    return installation().evidence();
  }

  @Override
  public Optional<Probe.Missing> obstacle(Gemm.Library library) {
    CudaAbiEvidence evidence = evidence();
    String name = library == Gemm.Library.CUBLAS ? "cuBLAS" : "cuBLASLt";
    CudaAbiEvidence.Library own =
        library == Gemm.Library.CUBLAS ? evidence.cublas() : evidence.cublasLt();
    return obstacle(name, own)
        .or(() -> own.version().flatMap(it -> unfit(name, it, evidence.driverVersion())))
        .or(() -> mismatch(evidence.cublas(), evidence.cublasLt()))
        .or(() -> obstacle("the NVIDIA driver", evidence.driver()));
  }

  private static Optional<Probe.Missing> obstacle(String name, CudaAbiEvidence.Library library) {
    if (library.isComplete()) {
      return Optional.empty();
    }
    if (library.location().isPresent()) {
      return missing(
          library.location().get() + " lacks " + String.join(", ", library.missingSymbols()),
          "reinstall " + name + " for CUDA 12 or 13, and " + NAME_THE_FOLDER);
    }
    Optional<File> broken =
        library.tried().stream()
            .map(File::new)
            .filter(f -> f.isAbsolute() && f.exists())
            .findFirst();
    return broken.isPresent()
        ? missing(
            broken.get() + " exists but cannot be loaded",
            "check that it is a library for this processor and that its own libraries are there")
        : missing(
            name + " was not found",
            "install it for a CUDA 12 or 13 that the driver supports, or " + NAME_THE_FOLDER);
  }

  /** A name without a version may load any release, and signatures differ between them. */
  private static Optional<Probe.Missing> unfit(
      String name, String release, Optional<CudaVersion> driver) {
    int major = Integer.parseInt(release.substring(0, release.indexOf('.')));
    if (!LibrarySearch.MAJORS.contains(major)) {
      return missing(
          "%s %s is not of CUDA 12 or 13".formatted(name, release),
          "install one that is, or " + NAME_THE_FOLDER);
    }
    if (driver.isPresent() && driver.get().major() < major) {
      return missing(
          "%s %s is too new for a driver of CUDA %s".formatted(name, release, driver.get()),
          "upgrade to %s, or install %s for CUDA %s"
              .formatted(new CudaVersion(major, 0).minimumDriver(), name, driver.get().major()));
    }
    return Optional.empty();
  }

  private static Optional<Probe.Missing> mismatch(
      CudaAbiEvidence.Library blas, CudaAbiEvidence.Library lt) {
    if (blas.version().isEmpty() || lt.version().isEmpty() || blas.version().equals(lt.version())) {
      return Optional.empty();
    }
    return missing(
        "cuBLAS %s and cuBLASLt %s are of different releases"
            .formatted(blas.version().get(), lt.version().get()),
        "install both from one release, and " + NAME_THE_FOLDER);
  }

  private static Optional<Probe.Missing> missing(String reason, String remedy) {
    return Optional.of(new Probe.Missing(reason, remedy));
  }

  @Override
  public Gemm open(Gemm.Library library, long context) {
    return switch (library) {
      case CUBLAS -> new CublasGemm(bound(), context);
      case CUBLAS_LT -> new LtGemm(bound(), context);
    };
  }

  private synchronized Libcublas bound() {
    if (bound == null) {
      String driver = evidence().driver().location().orElseThrow();
      Libcuda cuda = new Libcuda(Installation.loader(Arena.global()).load(driver));
      bound = new Libcublas(cuda, installation().functions());
    }
    return bound;
  }
}

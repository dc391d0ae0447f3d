package dev.warpjar.model;

import dev.warpjar.ptx.CudaVersion;
import java.util.List;
import java.util.Optional;

/**
 * Which of NVIDIA's libraries this process finds, and which of the functions that Warpjar calls
 * they export. Gathering it needs no GPU and does not initialise one.
 *
 * @param runtime the CUDA runtime, which is reported although Warpjar never calls it
 * @param driverVersion the newest CUDA that the driver supports, if it will say
 */
public record CudaAbiEvidence(
    Library driver,
    Library runtime,
    Library cublas,
    Library cublasLt,
    Optional<CudaVersion> driverVersion) {

  /**
   * One library. If it was not found, all of its symbols are listed as absent.
   *
   * @param location the path or name that loaded it
   * @param version its own, such as {@code 13.1.0}, if it will say
   * @param tried every path and name that was tried, in order
   * @param symbols the functions that Warpjar needs of it
   * @param optionalSymbols the functions whose absence costs only a feature
   */
  public record Library(
      Optional<String> location,
      Optional<String> version,
      List<String> tried,
      List<CudaSymbolEvidence> symbols,
      List<CudaSymbolEvidence> optionalSymbols) {

    /** Copies the lists. */
    public Library {
      tried = List.copyOf(tried);
      symbols = List.copyOf(symbols);
      optionalSymbols = List.copyOf(optionalSymbols);
    }

    /** Tells whether the library was loaded and has all of {@link #symbols}. */
    public boolean isComplete() {
      return location.isPresent() && missingSymbols().isEmpty();
    }

    /** Returns the names of the absent {@link #symbols}. */
    public List<String> missingSymbols() {
      return symbols.stream().filter(each -> !each.present()).map(each -> each.name()).toList();
    }
  }

  /** Tells whether every required function of the driver, cuBLAS and cuBLASLt exists. */
  public boolean isComplete() {
    return driver.isComplete() && cublas.isComplete() && cublasLt.isComplete();
  }

  /**
   * Tells whether {@code cublasGemmEx} exists, and every cuBLASLt function that an f16 or bf16
   * product calls, which is all the required ones.
   */
  public boolean supportsHalfMatmul() {
    return cublas.symbols.contains(new CudaSymbolEvidence("cublasGemmEx", true))
        && cublasLt.isComplete();
  }
}

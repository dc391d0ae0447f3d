package dev.warpjar.spi.toolkit;

import dev.warpjar.model.CudaAbiEvidence;
import dev.warpjar.spi.Probe;
import java.util.Optional;
import java.util.ServiceLoader;

/**
 * The libraries that NVIDIA installs beside its driver, as a {@link java.util.ServiceLoader}
 * service. It serves every backend that {@link dev.warpjar.spi.Driver#hasNativeHandles has native
 * handles}, and is never given another's. Creating one does no native work, and any thread may call
 * it.
 */
public interface CudaLibraries {
  /** Returns a new instance of the provider, which {@code warpjar-backend-ffm} brings. */
  static Optional<CudaLibraries> find() {
    ClassLoader own = CudaLibraries.class.getClassLoader();
    return ServiceLoader.load(CudaLibraries.class)
        .findFirst()
        .or(() -> ServiceLoader.load(CudaLibraries.class, own).findFirst());
  }

  /**
   * Looks for the libraries on the first call. A missing one is evidence, not an error.
   *
   * @throws dev.warpjar.model.WarpjarException if the JVM denies native access
   */
  CudaAbiEvidence evidence();

  /** Says why a library cannot be used, if so. */
  Optional<Probe.Missing> obstacle(Gemm.Library library);

  /**
   * Creates a handle of a library that has no obstacle.
   *
   * @throws dev.warpjar.model.WarpjarException with the library's status, if it refuses
   */
  Gemm open(Gemm.Library library, long context);
}

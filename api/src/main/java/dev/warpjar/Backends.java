package dev.warpjar;

import dev.warpjar.model.CudaAbiEvidence;
import dev.warpjar.model.NoDeviceException;
import dev.warpjar.runtime.BackendDiscovery;
import dev.warpjar.spi.Backend;
import dev.warpjar.spi.toolkit.CudaLibraries;
import java.util.List;
import java.util.Optional;

/** The backends on the class path or module path. Each call makes new instances. */
public final class Backends {
  private Backends() {}

  /**
   * Lists them without probing, the highest priority first. A provider that fails to load is logged
   * and left out.
   */
  public static List<Backend> all() {
    return BackendDiscovery.search().backendsWithWarnings();
  }

  /**
   * Returns the backend of this name, without probing it.
   *
   * @throws NoDeviceException listing those that were found, if there is none
   */
  public static Backend named(String name) {
    return BackendDiscovery.search().named(name);
  }

  /**
   * Returns the backend that {@link Device#open()} uses: the one named by the system property
   * {@code warpjar.backend}, else by the environment variable {@code WARPJAR_BACKEND}, else the
   * usable one of the highest priority. Reaching the fake unasked logs a warning.
   *
   * @throws NoDeviceException with each backend's reason and remedy, if none is usable
   */
  public static Backend preferred() {
    return BackendDiscovery.search().preferred().backend();
  }

  /**
   * Looks for NVIDIA's libraries, and loads cuBLAS if it is there. The result is empty unless
   * {@code warpjar-backend-ffm}, which does the looking, is on the path.
   *
   * @throws dev.warpjar.model.WarpjarException if the JVM denies native access
   */
  public static Optional<CudaAbiEvidence> evidence() {
    return CudaLibraries.find().map(CudaLibraries::evidence);
  }
}

package dev.warpjar.blas;

import dev.warpjar.Device;
import dev.warpjar.StreamLoan;
import dev.warpjar.model.DeviceFeature;
import dev.warpjar.model.WarpjarException;
import dev.warpjar.spi.toolkit.CudaLibraries;
import dev.warpjar.spi.toolkit.Gemm;
import dev.warpjar.spi.toolkit.LongCalls;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;

/** cuBLAS and cuBLASLt as one device may use them. Nothing is loaded until it is asked for. */
final class Libraries {
  private final Device device;
  private final Optional<CudaLibraries> service;
  private final Map<Gemm.Library, Optional<String>> obstacles = new ConcurrentHashMap<>();

  Libraries(Device device, Supplier<Optional<CudaLibraries>> finder) {
    this.device = device;
    // A simulated device's handles would crash the libraries.
    this.service = hasNativeHandles() ? finder.get() : Optional.empty();
  }

  private boolean hasNativeHandles() {
    return device.caps().supports(DeviceFeature.NATIVE_HANDLES);
  }

  /** Tells, without loading anything, whether there is a service that this device may use. */
  boolean canBeUsed() {
    return service.isPresent();
  }

  /** Says why a library cannot multiply this type here, if so. */
  Optional<String> obstacle(Gemm.Library library, Precision input) {
    if (service.isEmpty()) {
      return Optional.of(
          hasNativeHandles()
              ? "warpjar-backend-ffm, which binds it, is not on the path"
              : "the backend " + device.backend().name() + " has no CUDA context to run it in");
    }
    Optional<String> obstacle = obstacles.get(library);
    if (obstacle == null) {
      obstacle = LongCalls.get(() -> lookFor(library));
      obstacles.put(library, obstacle);
    }
    return obstacle.isEmpty() && input.isHalf() && !service.get().evidence().supportsHalfMatmul()
        ? Optional.of("the libraries lack functions of the half path, as warpjar doctor shows")
        : obstacle;
  }

  /** Names the release of cuBLASLt, which has been loaded. */
  String release() {
    return service
        .orElseThrow()
        .evidence()
        .cublasLt()
        .version()
        .map(String::valueOf)
        .orElse("unknown");
  }

  private Optional<String> lookFor(Gemm.Library library) {
    try {
      return service.orElseThrow().obstacle(library).map(m -> m.reason() + " (" + m.remedy() + ")");
    } catch (WarpjarException e) {
      return Optional.of(String.valueOf(e.getMessage()));
    }
  }

  Gemm open(Gemm.Library library) {
    long context;
    try (StreamLoan loan = device.defaultStream().lend()) {
      context = loan.contextHandle();
    }
    return LongCalls.get(() -> service.orElseThrow().open(library, context));
  }
}

package dev.warpjar;

import dev.warpjar.model.NoDeviceException;
import dev.warpjar.runtime.BackendDiscovery;
import dev.warpjar.spi.Driver;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import java.util.stream.IntStream;

/** Finds the device that the options ask for among a backend's. */
final class DeviceChoice {
  private DeviceChoice() {}

  static int ordinal(BackendDiscovery.Usable usable, DeviceOptions options) {
    Driver driver = usable.driver();
    int count = driver.deviceCount();
    Optional<UUID> uuid = options.uuid();
    if (uuid.isPresent()) {
      List<UUID> seen = IntStream.range(0, count).mapToObj(driver::deviceUuid).toList();
      if (!seen.contains(uuid.get())) {
        throw new NoDeviceException(
            "There is no device %s: the backend %s sees %s. Check CUDA_VISIBLE_DEVICES."
                .formatted(uuid.get(), usable.backend().name(), seen));
      }
      return seen.indexOf(uuid.get());
    }
    int ordinal = options.ordinal().orElse(0);
    if (ordinal < 0 || ordinal >= count) {
      throw new NoDeviceException(
          "There is no device %d: the backend %s sees %d. Count from 0, and check CUDA_VISIBLE_DEVICES."
              .formatted(ordinal, usable.backend().name(), count));
    }
    return ordinal;
  }
}

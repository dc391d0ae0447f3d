package dev.warpjar.cli.run;

import dev.warpjar.Device;
import dev.warpjar.DeviceArray;
import dev.warpjar.fake.FakeBackend;
import dev.warpjar.spi.Probe;
import dev.warpjar.spi.simulation.Simulator;
import java.lang.foreign.Arena;
import java.util.List;
import java.util.Optional;

/** Makes the arrays of {@code out:}, and in strict mode has the fake check what is left of them. */
record OutputArrays(Device device, Optional<Simulator> strict) {
  static OutputArrays on(Device device) {
    Optional<Simulator> simulator =
        device.backend() instanceof FakeBackend fake
                && fake.probe() instanceof Probe.Ready(Simulator.Host host)
            ? Optional.of(host.simulator())
            : Optional.empty();
    return new OutputArrays(device, simulator.filter(Simulator::isStrict));
  }

  DeviceArray zeros(long bytes) {
    DeviceArray.OfByte array = device.allocateBytes(bytes);
    if (strict.isPresent() && bytes > 0) {
      strict.get().presetZeros(array.address());
    } else {
      array.fill((byte) 0);
    }
    return array;
  }

  /** Lets a strict fake see the arrays go to the host, before any file is written. */
  void check(List<DeviceArray.OfByte> arrays) {
    for (DeviceArray.OfByte array : strict.isPresent() ? arrays : List.<DeviceArray.OfByte>of()) {
      try (Arena arena = Arena.ofShared()) {
        array.copyTo(arena.allocate(array.byteSize()));
      }
    }
  }
}

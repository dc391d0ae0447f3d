package dev.warpjar.it.libcuda;

import dev.warpjar.Backends;
import dev.warpjar.spi.Backend;
import dev.warpjar.spi.ClusterLauncher;
import dev.warpjar.spi.CooperativeLauncher;
import dev.warpjar.spi.GraphLoops;
import dev.warpjar.spi.Graphs;
import dev.warpjar.spi.MemoryPools;
import dev.warpjar.spi.Probe;
import java.nio.file.Path;
import java.util.stream.Stream;

/**
 * A program that probes one instance of a backend again and again, and prints a line each time. An
 * argument is the driver's folder, and may end in {@code =N} to give that mock N devices.
 */
final class Prober {
  private Prober() {}

  public static void main(String[] arguments) {
    Backend backend = Backends.named(arguments[0]);
    System.out.println(backend.getClass().getModule());
    for (int i = 1; i < arguments.length; i++) {
      String[] parts = arguments[i].split("=(?=\\d$)", 2);
      System.setProperty("warpjar.library.path", parts[0]);
      if (parts.length == 2) {
        new MockControls(Path.of(parts[0], MockLibrary.DRIVER))
            .call("mockSetDeviceCount", Integer.parseInt(parts[1]), 0);
      }
      System.out.println(
          switch (backend.probe()) {
            case Probe.Missing missing -> missing.reason() + " => " + missing.remedy();
            case Probe.Ready ready -> describe(ready);
          });
    }
  }

  private static String describe(Probe.Ready ready) {
    return ready.driver().deviceCount()
        + " devices with "
        + Stream.of(
                CooperativeLauncher.class,
                ClusterLauncher.class,
                MemoryPools.class,
                Graphs.class,
                GraphLoops.class)
            .filter(type -> ready.driver().feature(type).isPresent())
            .map(Class::getSimpleName)
            .toList();
  }
}

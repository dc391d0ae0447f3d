package dev.warpjar.algorithms;

import dev.warpjar.Device;
import dev.warpjar.Scope;
import dev.warpjar.model.DeviceFeature;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;

/** Runs a seeded check for each of some lengths. A GPU also gets one of many tiles. */
final class Trials {
  private static final int ON_A_GPU = 400_003;

  private Trials() {}

  interface Check {
    void run(Algorithms algorithms, Scope memory, int n, Random random);
  }

  static void run(Device gpu, Object seed, List<Integer> lengths, Check check) {
    List<Integer> all = new ArrayList<>(lengths);
    if (gpu.caps().supports(DeviceFeature.NATIVE_HANDLES)) {
      all.add(ON_A_GPU);
    }
    try (Algorithms algorithms = Algorithms.open(gpu)) {
      for (int n : all) {
        try (Scope memory = gpu.newScope()) {
          check.run(algorithms, memory, n, new Random(31L * seed.toString().hashCode() + n));
        } catch (AssertionError e) {
          throw new AssertionError(
              "with %s and length %d: %s".formatted(seed, n, e.getMessage()), e);
        }
      }
    }
  }
}

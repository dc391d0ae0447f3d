package dev.warpjar.backend.fake.differential;

import dev.warpjar.Device;
import dev.warpjar.Launch;
import dev.warpjar.fake.kernels.HopperCopies;
import dev.warpjar.fake.kernels.HopperHazards;
import dev.warpjar.model.Dim3;
import dev.warpjar.ptx.KernelSignature;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.UUID;
import java.util.function.Function;
import java.util.stream.IntStream;

/**
 * Work for Hopper whose resulting bytes a GPU and the fake must agree on. Its name says all that
 * varies.
 */
record Experiment(String name, Function<Device, byte[]> run) {
  static final List<String> FAMILIES = List.of("wgmma", "tiles", "clusters");

  static List<Experiment> of(String family) {
    return switch (family) {
      case "wgmma" -> ProductExperiments.all();
      case "tiles" -> TileExperiments.all();
      default -> wholeKernels();
    };
  }

  private static List<Experiment> wholeKernels() {
    List<Experiment> all = new ArrayList<>();
    for (KernelSignature kernel : HopperCopies.AREA.kernels()) {
      if (!kernel.name().startsWith("tile_")) {
        all.add(
            new Experiment(
                kernel.name(),
                device -> {
                  var out = device.upload(new int[2048]);
                  device
                      .load(HopperCopies.AREA)
                      .kernel(kernel.name())
                      .launch(
                          Launch.of(new Dim3(2, 2, 2), Dim3.of(64)),
                          device.upload(new Random(1).ints(2048).toArray()),
                          out);
                  return out.asBytes().toArray();
                }));
      }
    }
    for (KernelSignature kernel : HopperHazards.AREA.kernels()) {
      if (kernel.name().endsWith("_sound")) {
        all.add(
            new Experiment(
                kernel.name(),
                device -> {
                  var data = device.upload(IntStream.range(0, 4096).toArray());
                  device
                      .load(HopperHazards.AREA)
                      .kernel(kernel.name())
                      .launch(Launch.of(2, 128), data);
                  return data.asBytes().toArray();
                }));
      }
    }
    return all;
  }

  static long[] digest(byte[] answer) {
    return new long[] {UUID.nameUUIDFromBytes(answer).getLeastSignificantBits()};
  }
}

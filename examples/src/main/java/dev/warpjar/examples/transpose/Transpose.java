package dev.warpjar.examples.transpose;

import dev.warpjar.Device;
import dev.warpjar.Launch;
import dev.warpjar.Profile;
import dev.warpjar.examples.kernels.Transposes;
import dev.warpjar.model.Dim3;
import java.io.PrintWriter;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

/** Profiles three ways to transpose a matrix, and lets the tuner choose between the tiled ones. */
@Command(name = "transpose", description = "Profile three ways to transpose a matrix.")
@SuppressWarnings("NullAway.Init") // picocli sets the fields.
public final class Transpose implements Runnable {
  /** The kernels index with ints. */
  private static final int LARGEST = 46_000;

  @Spec CommandSpec spec;

  @Parameters(
      arity = "0..1",
      paramLabel = "N",
      description = "The matrix is N by N. Default: 256. On a GPU, try 8192.")
  int n = 256;

  @Override
  public void run() {
    if (n < 1 || n > LARGEST) {
      throw new IllegalArgumentException("N is " + n + ". Give 1 to " + LARGEST + ".");
    }
    PrintWriter console = spec.commandLine().getOut();
    try (Device gpu = Device.open();
        var in = gpu.allocateFloats((long) n * n);
        var out = gpu.allocateFloats((long) n * n)) {
      in.fill(1);
      Transposes kernels = Transposes.load(gpu);
      Launch launch = launch(n);
      try (Profile profile = gpu.profile()) {
        for (int i = 0; i < 10; i++) {
          kernels.naive(launch, n, in, out);
          for (var tiled : kernels.tiledFamily()) {
            tiled.launch(launch, n, in, out);
          }
        }
        console.print(profile.table());
      }
      var best = gpu.tuner().fastest(kernels.tiledFamily(), n, it -> it.launch(launch, n, in, out));
      console.println("The tuner chooses " + best);
    }
  }

  static Launch launch(int n) {
    int tiles = Math.ceilDiv(n, Transposes.TILE);
    return Launch.of(Dim3.of(tiles, tiles), Dim3.of(Transposes.TILE, Transposes.ROWS));
  }
}

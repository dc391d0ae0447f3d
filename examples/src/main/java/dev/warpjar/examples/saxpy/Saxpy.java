package dev.warpjar.examples.saxpy;

import dev.warpjar.Device;
import dev.warpjar.Launch;
import dev.warpjar.examples.kernels.Vectors;
import java.util.Arrays;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Spec;

/** Computes 2x + y. */
@Command(name = "saxpy", description = "Compute 2x + y for a few numbers.")
@SuppressWarnings("NullAway.Init") // picocli sets the fields.
public final class Saxpy implements Runnable {
  @Spec CommandSpec spec;

  @Override
  public void run() {
    try (Device gpu = Device.open()) {
      float[] xs = {1, 2, 3};
      float[] ys = {10, 20, 30};
      spec.commandLine().getOut().println(Arrays.toString(serve(gpu, Vectors.load(gpu), xs, ys)));
    }
  }

  static float[] serve(Device gpu, Vectors vectors, float[] xs, float[] ys) {
    try (var x = gpu.upload(xs); // float[] in, DeviceArray.OfFloat out
        var y = gpu.upload(ys)) {
      vectors.saxpy(Launch.over(xs.length), xs.length, 2f, x, y); // an int[] would not compile
      return y.toArray(); // the only wait
    }
  }
}

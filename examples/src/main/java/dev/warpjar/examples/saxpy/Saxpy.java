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
    float[] result = twiceXPlusY(new float[] {1, 2, 3}, new float[] {10, 20, 30});
    spec.commandLine().getOut().println(Arrays.toString(result));
  }

  private static float[] twiceXPlusY(float[] xs, float[] ys) {
    int n = xs.length;
    try (Device gpu = Device.open()) {
      Vectors vectors = Vectors.load(gpu);
      var x = gpu.upload(xs); // float[] in, DeviceArray.OfFloat out
      var y = gpu.upload(ys);
      vectors.saxpy(Launch.over(n), n, 2f, x, y); // an int array for x does not compile
      return y.toArray(); // waits for the kernel
    }
  }
}

package dev.warpjar.examples.edges;

import dev.warpjar.Backends;
import dev.warpjar.Device;
import dev.warpjar.fake.FakeBackend;
import dev.warpjar.spi.Backend;
import java.io.IOException;
import java.io.PrintWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Locale;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

/** Writes a picture's edges to a PNG, and says where and how quickly they were found. */
@Command(name = "edges", description = "Blur a picture and find its edges.")
@SuppressWarnings("NullAway.Init") // picocli sets the fields.
public final class Edges implements Callable<Integer> {
  @Spec CommandSpec spec;

  @Parameters(
      index = "0",
      arity = "0..1",
      paramLabel = "IN",
      description = "A PNG or JPEG. Default: a picture of the example's own.")
  @Nullable Path in;

  @Parameters(
      index = "1",
      arity = "0..1",
      paramLabel = "OUT",
      description = "The PNG to write. Default: ${DEFAULT-VALUE}.")
  Path out = Path.of("edges.png");

  @Override
  public Integer call() throws IOException {
    Picture picture = in == null ? PictureReader.sample() : PictureReader.read(in);
    if (in != null && Files.exists(out) && Files.isSameFile(in, out)) {
      throw new IOException("Writing " + out + " would replace the input. Give another OUT.");
    }
    PngFile png = new PngFile(out);
    PrintWriter report = spec.commandLine().getOut();
    try (Device gpu = Device.open(backend())) {
      EdgeDetector detector = new EdgeDetector(gpu);
      report.println("backend  " + gpu.backend().name());
      report.println("device   " + gpu.caps());
      report.println("variant  " + detector.variant());
      long start = System.nanoTime();
      byte[] edges = detector.detect(picture);
      double millis = (System.nanoTime() - start) / 1e6;
      report.printf(
          Locale.ROOT, "time     %.1f ms, with the copies to and from the device%n", millis);
      png.writeGrey(picture.width(), picture.height(), edges);
    }
    report.println("wrote    " + out + ", " + picture.width() + " by " + picture.height());
    return 0;
  }

  /** The fake is set up to find bugs in small tests, which is too slow for a large photograph. */
  private static Backend backend() {
    Backend preferred = Backends.preferred();
    return preferred instanceof FakeBackend
        ? FakeBackend.builder().checks(false).timeLimit(Duration.ofHours(1)).build()
        : preferred;
  }
}

package dev.warpjar.benchmarks.peers;

import dev.warpjar.Device;
import dev.warpjar.area.ModuleRequest;
import dev.warpjar.benchmarks.Bench;
import dev.warpjar.benchmarks.kernels.Vectors;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Locale;

/** The code that Warpjar loaded, as a file, so that every contender runs the same. */
public final class SaxpyFile {
  /** The block that {@code Launch.over} chooses. */
  static final int THREADS_PER_BLOCK = 256;

  private SaxpyFile() {}

  /** Writes the file, and says what the benchmark runs on. */
  public static Path write(Bench bench, Vectors vectors) throws IOException {
    Device device = vectors.module().device();
    ModuleRequest<?> code = vectors.module().request();
    String artifact = code.artifact().name().toLowerCase(Locale.ROOT);
    int processors = Runtime.getRuntime().availableProcessors();
    bench.out().printf("%s, from %s on %s%n", device.caps(), artifact, device.backend().name());
    bench.out().printf("Java %s, %d processors%n", Runtime.version(), processors);
    return Files.write(bench.file("vectors." + artifact), code.read());
  }
}

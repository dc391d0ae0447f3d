package dev.warpjar.spark;

import static java.nio.file.StandardOpenOption.APPEND;
import static java.nio.file.StandardOpenOption.CREATE;

import dev.warpjar.examples.tracing.TracingBackend;
import dev.warpjar.fake.FakeBackend;
import dev.warpjar.spi.Backend;
import dev.warpjar.spi.Probe;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Set;
import org.apache.spark.SparkEnv;

/**
 * Runs inside executors: two fake GPUs, which fault in those that a job starts with. Each executor
 * writes its calls of the driver to a file that bears its id.
 */
public final class FaultingBackend implements Backend {
  private static final String EXECUTOR = SparkEnv.get().executorId();
  private static final Backend TRACED = new TracingBackend(fake(), FaultingBackend::trace);

  private static Backend fake() {
    FakeBackend.Builder fake = FakeBackend.builder().devices(2);
    if (Set.of("0", "1", "driver").contains(EXECUTOR)) {
      fake.loseDeviceAtLaunch(Long.parseLong(System.getenv("FATAL_LAUNCH")));
    }
    return fake.build();
  }

  private static synchronized void trace(String call) {
    try {
      Files.writeString(Path.of(System.getenv("TRACES"), EXECUTOR), call + "\n", CREATE, APPEND);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  @Override
  public String name() {
    return "faulting";
  }

  @Override
  public int priority() {
    return -1;
  }

  @Override
  public Probe probe() {
    return TRACED.probe();
  }
}

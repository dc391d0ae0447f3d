package dev.warpjar.examples.groupby;

import dev.warpjar.Device;
import dev.warpjar.examples.output.Results;
import java.io.IOException;
import java.io.PrintWriter;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.Callable;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.memory.RootAllocator;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.apache.arrow.vector.ipc.ArrowFileReader;
import org.apache.arrow.vector.ipc.InvalidArrowFileException;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

/** Answers one query on the device and in plain Java, compares the two, and reports their times. */
@Command(
    name = "groupby",
    description = {
      "Filter, group, sum and order the columns of an Apache Arrow file, with nulls as in SQL:",
      "SELECT key, SUM(value), COUNT(value) WHERE column > limit GROUP BY key ORDER BY 2 DESC"
    })
@SuppressWarnings("NullAway.Init") // picocli sets the fields.
public final class GroupBy implements Callable<Integer> {
  @Spec CommandSpec spec;

  @Parameters(
      arity = "0..1",
      paramLabel = "FILE",
      description = "An uncompressed Arrow IPC file. Default: a sample of sales.")
  @Nullable Path file;

  @Option(names = "--rows", description = "The sample's size. Default: ${DEFAULT-VALUE}.")
  long sampleRows = 20_000;

  @Option(names = "--key", description = "A column of integers. Default: ${DEFAULT-VALUE}.")
  String key = "shop";

  @Option(names = "--value", description = "The column to sum. Default: ${DEFAULT-VALUE}.")
  String value = "amount";

  @Option(
      names = "--where",
      paramLabel = "COLUMN",
      description =
          "Keeps the rows where this is above --above. Default: all, or the sample's items.")
  @Nullable String tested;

  @Option(names = "--above", description = "Default: ${DEFAULT-VALUE}.")
  double limit;

  @Option(names = "--top", description = "The lines to print. Default: ${DEFAULT-VALUE}.")
  long top = 10;

  private long deviceNanos;
  private long javaNanos;

  @Override
  public Integer call() throws IOException {
    if (top < 0 || sampleRows < 0) {
      throw new IllegalArgumentException("--top and --rows are counts. Give 0 or more.");
    }
    try (BufferAllocator allocator = new RootAllocator();
        Device gpu = Device.open()) {
      if (file != null) {
        return query(file, tested, allocator, gpu);
      }
      Path sample = Files.createTempFile("sales", ".arrow");
      try {
        Sample.write(sample, sampleRows, allocator);
        return query(sample, tested == null ? "items" : tested, allocator, gpu);
      } finally {
        Files.delete(sample);
      }
    }
  }

  private int query(Path path, @Nullable String where, BufferAllocator allocator, Device gpu)
      throws IOException {
    if (!Files.isRegularFile(path)) {
      throw new IOException(path + " is not a file. Check its name.");
    }
    try (FileChannel channel = FileChannel.open(path);
        ArrowFileReader reader = new ArrowFileReader(channel, allocator)) {
      VectorSchemaRoot table = reader.getVectorSchemaRoot();
      Batch batch =
          new Batch(
              Batch.column(table, key, false),
              Batch.column(table, value, true),
              where == null ? null : Batch.column(table, where, true),
              limit);
      JavaQuery inJava = new JavaQuery(batch);
      try (DeviceQuery onDevice = new DeviceQuery(gpu, batch)) {
        long rows = 0;
        for (; reader.loadNextBatch(); rows += batch.rows()) {
          deviceNanos +=
              nanosOf(
                  () -> {
                    onDevice.addBatch();
                    gpu.synchronize(); // Or the device would work while Java is timed.
                  });
          javaNanos += nanosOf(inJava::addBatch);
        }
        List<Group> groups = new ArrayList<>();
        deviceNanos += nanosOf(() -> groups.addAll(onDevice.finish()));
        javaNanos += nanosOf(inJava::finish);
        return report(gpu, rows, groups, inJava.agreesWith(groups));
      }
    } catch (InvalidArrowFileException e) {
      throw new IOException(
          "%s is no whole Arrow IPC file (%s). Write it in Arrow's file format, not as a stream or Parquet."
              .formatted(path, e.getMessage()),
          e);
    }
  }

  private static long nanosOf(Runnable work) {
    long start = System.nanoTime();
    work.run();
    return System.nanoTime() - start;
  }

  private int report(Device gpu, long rows, List<Group> groups, boolean agrees) throws IOException {
    PrintWriter out = spec.commandLine().getOut();
    out.println("key\tsum\tcount");
    groups.stream()
        .limit(top)
        .forEach(it -> out.println(it.key() + "\t" + it.sum() + "\t" + it.count()));
    Results.flush(out);
    spec.commandLine()
        .getErr()
        .printf(
            Locale.ROOT,
            "%,d rows make %,d groups. %s took %.0f ms with the uploads, and plain Java %.0f ms on one thread. They %s.%n",
            rows,
            groups.size(),
            gpu.caps().name(),
            deviceNanos / 1e6,
            javaNanos / 1e6,
            agrees ? "agree" : "DIFFER");
    return agrees ? 0 : 1;
  }
}

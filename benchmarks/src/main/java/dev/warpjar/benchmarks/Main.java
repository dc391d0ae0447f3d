package dev.warpjar.benchmarks;

import dev.warpjar.benchmarks.algorithms.AlgorithmsBenchmark;
import dev.warpjar.benchmarks.fake.FakeBenchmark;
import dev.warpjar.benchmarks.knn.KnnBenchmark;
import dev.warpjar.benchmarks.matmul.MatmulBenchmark;
import dev.warpjar.benchmarks.megakernel.MegakernelBenchmark;
import dev.warpjar.benchmarks.request.RequestBenchmark;
import dev.warpjar.benchmarks.runtime.RuntimeBenchmark;
import dev.warpjar.benchmarks.structs.StructBenchmark;
import dev.warpjar.benchmarks.tuning.TuningBenchmark;
import dev.warpjar.model.NoDeviceException;
import java.io.IOException;
import java.io.PrintWriter;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.regex.Pattern;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Parameters;

/** The command {@code benchmarks/run}. */
@Command(name = "benchmarks/run", description = "Measures Warpjar beside C++ and its peers.")
public final class Main implements Callable<Integer> {
  private static final List<Benchmark> BENCHMARKS =
      List.of(
          // One a line.
          new RequestBenchmark(),
          RuntimeBenchmark.LAUNCH,
          RuntimeBenchmark.WHOLE,
          new StructBenchmark(),
          new MegakernelBenchmark(),
          new MatmulBenchmark(),
          new AlgorithmsBenchmark(),
          new TuningBenchmark(),
          new KnnBenchmark(),
          new FakeBenchmark());

  private final CommandLine commandLine;

  @Parameters(
      paramLabel = "NAME",
      description = "The benchmarks to run. Default: request runtime megakernel.")
  private List<String> names = List.of("request", "runtime", "megakernel");

  @Option(
      names = "--effort",
      paramLabel = "FACTOR",
      description = "Runs each race this many times as long. Default: 1.")
  private double effort = 1;

  @Option(
      names = "--only",
      paramLabel = "REGEX",
      description = "Runs only the races with this in their titles.")
  private Pattern titles = Pattern.compile("");

  @Option(
      names = "--contenders",
      paramLabel = "REGEX",
      description =
          "In request, launch and runtime, races Warpjar only against those with this in their"
              + " names.")
  private Pattern contenders = Pattern.compile("");

  @Option(
      names = {"-h", "--help"},
      usageHelp = true,
      description = "Shows this.")
  @SuppressWarnings("UnusedVariable")
  private boolean help;

  private Main() {
    commandLine = new CommandLine(this).setExpandAtFiles(false);
    CommandSpec spec = commandLine.getCommandSpec();
    spec.usageMessage()
        .footerHeading("%nBenchmarks:%n")
        .footer(
            BENCHMARKS.stream()
                .map(benchmark -> "  %-12s %s".formatted(benchmark.name(), benchmark.summary()))
                .toArray(String[]::new));
  }

  public static void main(String[] arguments) {
    System.exit(new Main().commandLine.execute(arguments));
  }

  @Override
  public Integer call() throws IOException, InterruptedException {
    List<Benchmark> chosen = names.stream().map(this::named).toList();
    if (!(effort > 0 && effort <= 1000)) {
      throw new ParameterException(commandLine, "--effort must be above 0 and at most 1000.");
    }
    PrintWriter out = commandLine.getOut();
    try (Bench bench = new Bench(out, effort, titles, contenders)) {
      try {
        for (Benchmark benchmark : chosen) {
          benchmark.run(bench);
        }
      } finally {
        bench.printSummaries();
      }
      return 0;
    } catch (NoDeviceException e) {
      commandLine.getErr().println(e.getMessage());
      return 1;
    } finally {
      out.flush();
    }
  }

  private Benchmark named(String name) {
    return BENCHMARKS.stream()
        .filter(benchmark -> benchmark.name().equals(name))
        .findFirst()
        .orElseThrow(() -> new ParameterException(commandLine, "There is no benchmark " + name));
  }
}

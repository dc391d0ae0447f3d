package dev.warpjar.cli.doctor;

import com.google.gson.GsonBuilder;
import dev.warpjar.Backends;
import dev.warpjar.cli.Failure;
import dev.warpjar.spi.toolkit.CudaLibraries;
import java.io.PrintWriter;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

/** The subcommand. */
@Command(
    name = "doctor",
    description = {
      "Shows backends, devices, libraries and the toolkit, with a remedy for each fault.",
      "Tries a launch and a matmul on each device. Exits 1 if no real GPU is usable."
    })
public final class DoctorCommand implements Callable<Integer> {
  @Spec
  @SuppressWarnings("NullAway.Init")
  private CommandSpec spec;

  @Option(names = "--json", description = "Prints one JSON object, with every symbol and place.")
  private boolean json;

  private DoctorCommand() {}

  @Override
  public Integer call() {
    Report report = Examination.of(Backends.all(), Backends::preferred, CudaLibraries.find());
    PrintWriter out = spec.commandLine().getOut();
    if (json) {
      new GsonBuilder()
          .serializeNulls()
          .disableHtmlEscaping()
          .setPrettyPrinting()
          .create()
          .toJson(report, out);
      out.println();
    } else {
      ReportText.print(report, out);
    }
    return report.gpuUsable() ? 0 : Failure.FAILED;
  }
}

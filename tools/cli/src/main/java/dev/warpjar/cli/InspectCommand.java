package dev.warpjar.cli;

import dev.warpjar.compiler.command.Inspection;
import java.io.IOException;
import java.nio.file.Path;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

@Command(
    name = "inspect",
    description = {
      "List the areas, tiers and kernels of a PTX file or a jar, and the driver they need.",
      "For each cubin it gives registers, and shared memory, stack and spills in bytes."
    })
@SuppressWarnings("NullAway.Init") // picocli sets the fields.
final class InspectCommand implements Callable<Integer> {
  @Spec private CommandSpec spec;

  @Parameters(paramLabel = "FILE", description = "A .ptx file or a jar.")
  private Path file;

  @Override
  public Integer call() throws IOException {
    Inspection.report(file, spec.commandLine().getOut()::println);
    return 0;
  }
}

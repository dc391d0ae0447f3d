package dev.warpjar.cli;

import dev.warpjar.compiler.command.Toolkits;
import dev.warpjar.compiler.model.BuildException;
import java.io.PrintWriter;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Spec;

@Command(name = "toolkit", description = "Get nvcc.")
@SuppressWarnings("NullAway.Init") // picocli sets the fields.
final class ToolkitCommand {
  @Spec private CommandSpec spec;

  @Command(
      name = "install",
      description =
          "Install nvcc and a C++ compiler from conda-forge in your cache, and print their folder. Needs micromamba, mamba or conda.")
  void install() {
    PrintWriter err = spec.commandLine().getErr();
    try {
      spec.commandLine().getOut().println(Toolkits.install(new ConsoleLog(err, err)));
    } catch (BuildException e) {
      throw Failure.badInput(String.valueOf(e.getMessage()));
    }
  }
}

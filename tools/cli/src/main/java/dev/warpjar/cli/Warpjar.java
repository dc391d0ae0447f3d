package dev.warpjar.cli;

import dev.warpjar.cli.doctor.DoctorCommand;
import dev.warpjar.cli.run.RunCommand;
import java.io.PrintStream;
import java.io.PrintWriter;
import java.lang.module.ModuleDescriptor;
import java.util.Optional;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.IVersionProvider;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.ScopeType;
import picocli.CommandLine.UnmatchedArgumentException;

/**
 * The entry point. A subcommand is a {@code Callable<Integer>} that prints through its {@code
 * CommandSpec}, and throws for {@link Failure} to report.
 */
@Command(
    name = "warpjar",
    description = "CUDA kernels in a jar.",
    scope = ScopeType.INHERIT,
    mixinStandardHelpOptions = true,
    versionProvider = Warpjar.Version.class,
    sortOptions = false,
    sortSynopsis = false,
    exitCodeListHeading = "%nExit codes:%n",
    exitCodeList = {"0:success", "1:the kernel or check failed", "2:bad usage or input"},
    subcommands = {
      NewCommand.class,
      ToolkitCommand.class,
      RunCommand.class,
      CompileCommand.class,
      InspectCommand.class,
      TckCommand.class,
      DoctorCommand.class,
      CommandLine.HelpCommand.class,
    })
public final class Warpjar {
  private Warpjar() {}

  /** Runs a subcommand and exits with its code. */
  public static void main(String[] args) {
    System.exit(execute(writer(System.out), writer(System.err), args));
  }

  private static PrintWriter writer(PrintStream stream) {
    return new PrintWriter(stream, true, stream.charset());
  }

  static int execute(PrintWriter out, PrintWriter err, String... args) {
    try {
      int exitCode =
          new CommandLine(new Warpjar())
              .setOut(out)
              .setErr(err)
              .setExpandAtFiles(false) // A path may start with @.
              .setParameterExceptionHandler((e, _) -> reportUsage(e, err))
              .setExecutionExceptionHandler((e, _, _) -> Failure.report(e, err))
              .execute(args);
      return exitCode == 0 && out.checkError()
          ? Failure.report(
              Failure.badInput("Cannot write to standard output. Check the disk or the pipe."), err)
          : exitCode;
    } catch (OutOfMemoryError e) {
      return Failure.report(e, err);
    } finally {
      out.flush();
      err.flush();
    }
  }

  private static int reportUsage(ParameterException e, PrintWriter err) {
    CommandLine command = e.getCommandLine();
    err.println("warpjar: " + e.getMessage());
    if (command.getParent() == null && !(e instanceof UnmatchedArgumentException)) {
      command.usage(err);
    } else {
      UnmatchedArgumentException.printSuggestions(e, err);
      err.println("See '" + command.getCommandSpec().qualifiedName() + " --help'.");
    }
    return Failure.BAD_INPUT;
  }

  static String version() {
    return Optional.ofNullable(Warpjar.class.getModule().getDescriptor())
        .flatMap(ModuleDescriptor::rawVersion)
        .orElse("(unknown version)");
  }

  static final class Version implements IVersionProvider {
    @Override
    public String[] getVersion() {
      return new String[] {"warpjar " + version()};
    }
  }
}

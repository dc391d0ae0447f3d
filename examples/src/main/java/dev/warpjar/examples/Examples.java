package dev.warpjar.examples;

import dev.warpjar.examples.bfs.Bfs;
import dev.warpjar.examples.edges.Edges;
import dev.warpjar.examples.groupby.GroupBy;
import dev.warpjar.examples.knn.Knn;
import dev.warpjar.examples.pages.Pages;
import dev.warpjar.examples.saxpy.Saxpy;
import dev.warpjar.examples.transpose.Transpose;
import dev.warpjar.model.NoDeviceException;
import dev.warpjar.model.WarpjarException;
import java.io.IOException;
import java.io.PrintWriter;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.ScopeType;

/**
 * Runs the example that its first argument names. An example throws an {@link IOException} or an
 * {@link IllegalArgumentException} for bad input, with the cause and the remedy as its message.
 */
@Command(
    name = "examples/run",
    description = "Programs built on Warpjar. WARPJAR_BACKEND chooses where they run.",
    subcommands = {
      Bfs.class,
      Edges.class,
      GroupBy.class,
      Knn.class,
      Pages.class,
      Saxpy.class,
      Transpose.class,
    })
public final class Examples {
  @Option(
      names = {"-h", "--help"},
      usageHelp = true,
      scope = ScopeType.INHERIT,
      description = "Show this help.")
  boolean help;

  private Examples() {}

  /** Exits with 0, with 1 if the device failed, or with 2 for bad usage or input. */
  public static void main(String[] args) {
    try {
      System.exit(commandLine().execute(args));
    } catch (OutOfMemoryError _) {
      System.err.println("Java ran out of memory. Use smaller input, or raise -Xmx in JAVA_OPTS.");
      System.exit(2);
    }
  }

  static CommandLine commandLine() {
    return new CommandLine(new Examples())
        .setExpandAtFiles(false)
        .setCaseInsensitiveEnumValuesAllowed(true)
        .setExecutionExceptionHandler((e, example, _) -> report(e, example));
  }

  private static int report(Exception e, CommandLine example) throws Exception {
    int exitCode =
        switch (e) {
          case IOException _, IllegalArgumentException _, NoDeviceException _ -> 2;
          case WarpjarException _ -> 1;
          default -> throw e;
        };
    PrintWriter err = example.getErr();
    err.println(example.getCommandName() + ": " + e.getMessage());
    return exitCode;
  }
}

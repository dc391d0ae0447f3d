package dev.warpjar.examples;

import java.io.PrintWriter;
import java.io.StringWriter;
import java.util.stream.Stream;

/** One run of an example, in this process. */
public record ExampleRun(int exitCode, String out, String err) {
  /** Runs {@code examples/run} with each argument's text. */
  public static ExampleRun of(Object... arguments) {
    var out = new StringWriter();
    var err = new StringWriter();
    int exitCode =
        Examples.commandLine()
            .setOut(new PrintWriter(out))
            .setErr(new PrintWriter(err))
            .execute(Stream.of(arguments).map(String::valueOf).toArray(String[]::new));
    return new ExampleRun(exitCode, out.toString(), err.toString());
  }
}

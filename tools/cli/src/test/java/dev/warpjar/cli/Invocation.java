package dev.warpjar.cli;

import java.io.PrintWriter;
import java.io.StringWriter;
import java.util.Arrays;

/** One run of the command, in this process. */
public record Invocation(int exitCode, String out, String err) {
  /** Runs the command with each argument's text. */
  public static Invocation of(Object... arguments) {
    var out = new StringWriter();
    var err = new StringWriter();
    String[] texts = Arrays.stream(arguments).map(String::valueOf).toArray(String[]::new);
    int exitCode = Warpjar.execute(new PrintWriter(out), new PrintWriter(err), texts);
    return new Invocation(exitCode, out.toString(), err.toString());
  }
}

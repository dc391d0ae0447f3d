package dev.warpjar.examples.output;

import java.io.IOException;
import java.io.PrintWriter;

/** Keeps a result that was cut short from passing for a whole one. */
public final class Results {
  private Results() {}

  /** Flushes a command's standard output, and throws if any of it was lost. */
  public static void flush(PrintWriter out) throws IOException {
    // picocli's writer wraps System.out, which keeps its errors to itself.
    if (out.checkError() || System.out.checkError()) {
      throw new IOException("Cannot write the result. Check the disk or the pipe.");
    }
  }
}

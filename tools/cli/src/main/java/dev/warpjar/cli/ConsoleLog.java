package dev.warpjar.cli;

import dev.warpjar.compiler.model.BuildLog;
import java.io.PrintWriter;

record ConsoleLog(PrintWriter progress, PrintWriter warnings) implements BuildLog {
  @Override
  public void info(String message) {
    progress.println(message);
  }

  @Override
  public void warn(String message) {
    warnings.println("warning: " + message);
  }
}

package dev.warpjar.cli;

import dev.warpjar.model.DeviceOutOfMemoryException;
import dev.warpjar.model.LaunchException;
import dev.warpjar.model.ModuleLoadException;
import dev.warpjar.model.NoDeviceException;
import dev.warpjar.model.WarpjarException;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.UncheckedIOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.NoSuchFileException;
import java.nio.file.NotDirectoryException;

/** Ends a subcommand with one message, which gives the cause and the remedy, and an exit code. */
public final class Failure extends RuntimeException {
  /** The exit code when the kernel or check failed. */
  public static final int FAILED = 1;

  /** The exit code for bad usage or input. */
  public static final int BAD_INPUT = 2;

  private static final long serialVersionUID = 1;

  private final int exitCode;

  private Failure(int exitCode, String message) {
    super(message);
    this.exitCode = exitCode;
  }

  /** The kernel or check ran, and failed. */
  public static Failure failed(String message) {
    return new Failure(FAILED, message);
  }

  /** The command cannot be carried out as it was given. */
  public static Failure badInput(String message) {
    return new Failure(BAD_INPUT, message);
  }

  /** Prints what a subcommand threw, and returns the exit code. */
  static int report(Throwable thrown, PrintWriter err) {
    Failure failure = of(thrown);
    err.println("warpjar: " + failure.getMessage());
    if (Boolean.getBoolean("warpjar.debug")) {
      thrown.printStackTrace(err);
    }
    return failure.exitCode;
  }

  private static Failure of(Throwable thrown) {
    String message = String.valueOf(thrown.getMessage());
    return switch (thrown) {
      case Failure failure -> failure;
      case UncheckedIOException e when e.getCause() != null -> of(e.getCause());
      case NoSuchFileException e -> badInput(e.getFile() + " does not exist. Check the path.");
      case AccessDeniedException e ->
          badInput("Access to " + e.getFile() + " is denied. Check its permissions.");
      case NotDirectoryException e -> badInput(e.getFile() + " is not a folder. Check the path.");
      case IOException _,
          IllegalArgumentException _,
          UnsupportedOperationException _,
          NoDeviceException _,
          LaunchException _,
          ModuleLoadException _,
          DeviceOutOfMemoryException _ ->
          badInput(message);
      case WarpjarException _ -> failed(message);
      case OutOfMemoryError _ ->
          badInput(
              "Java ran out of memory (%s). Use smaller input, or raise -Xmx in JAVA_OPTS."
                  .formatted(message));
      default ->
          failed(
              "Internal error: %s. Please report it, with what JAVA_OPTS=-Dwarpjar.debug=true prints."
                  .formatted(thrown));
    };
  }
}

package dev.warpjar.benchmarks;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/**
 * A contender in Python. Its script prints {@code ready}, then answers each line of input, a
 * request and a number of operations, with the nanoseconds that they took.
 */
public final class PythonWorker implements AutoCloseable {
  private final Process process;
  private final Path errors;

  private PythonWorker(Process process, Path errors) {
    this.process = process;
    this.errors = errors;
  }

  /**
   * Starts a script from beside a class, and waits until it is ready.
   *
   * @throws IOException with its last words if it is not, as when a package is missing
   */
  public static PythonWorker start(
      Bench bench, Class<?> neighbour, String script, String... arguments) throws IOException {
    Path errors = bench.file(script + ".log");
    List<String> command = new ArrayList<>(command(bench.unpack(neighbour, script)));
    command.addAll(List.of(arguments));
    Process process = new ProcessBuilder(command).redirectError(errors.toFile()).start();
    PythonWorker worker = new PythonWorker(process, errors);
    worker.answer();
    return worker;
  }

  /** Returns the command that runs a script. */
  public static List<String> command(Path script) {
    return List.of("python3", "-u", script.toString());
  }

  public Trial trial(String request) {
    return operations -> {
      try {
        process.outputWriter(UTF_8).append(request + " " + operations + "\n").flush();
        return Long.parseLong(answer());
      } catch (IOException e) {
        throw new UncheckedIOException(e);
      }
    };
  }

  private String answer() throws IOException {
    String line = process.inputReader(UTF_8).readLine();
    if (line == null) {
      List<String> log = Files.readAllLines(errors);
      throw new IOException(log.isEmpty() ? "Python ended without a word" : log.getLast());
    }
    return line;
  }

  @Override
  public void close() {
    process.destroy();
    process.onExit().join();
  }
}

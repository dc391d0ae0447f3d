package dev.warpjar.compiler.toolkit;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.warpjar.compiler.model.BuildException;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.Semaphore;
import java.util.stream.Stream;

/** Runs the toolkit's programs, no more of them at once than there are processors. */
final class Processes {
  private static final Semaphore PROCESSORS =
      new Semaphore(Runtime.getRuntime().availableProcessors(), true);

  record Result(boolean succeeded, String output) {}

  /** Work that needs a flat, private folder for a program's files. */
  interface Job<T> {
    T runIn(Path scratch) throws IOException;
  }

  private Processes() {}

  static <T> T withScratch(Job<T> job) {
    try {
      PROCESSORS.acquire();
    } catch (InterruptedException e) {
      throw interrupted(e);
    }
    try {
      Path scratch = Files.createTempDirectory("warpjar");
      try {
        return job.runIn(scratch);
      } finally {
        try (Stream<Path> files = Files.list(scratch)) {
          for (Path file : files.toList()) {
            Files.deleteIfExists(file);
          }
        }
        Files.delete(scratch);
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    } finally {
      PROCESSORS.release();
    }
  }

  static Result run(List<String> command, Path directory, Path scratch) throws IOException {
    Path output = scratch.resolve("output.log");
    ProcessBuilder builder =
        new ProcessBuilder(command)
            .directory(directory.toFile())
            .redirectErrorStream(true)
            .redirectOutput(output.toFile());
    builder.environment().put("TMPDIR", scratch.toString());
    // nvcc trusts PWD, which would name the folder by another route or not at all.
    builder.environment().put("PWD", directory.toString());
    Process process = builder.start();
    try {
      process.getOutputStream().close();
      boolean succeeded = process.waitFor() == 0;
      return new Result(succeeded, new String(Files.readAllBytes(output), UTF_8).strip());
    } catch (InterruptedException e) {
      List<ProcessHandle> children = process.descendants().toList();
      process.destroyForcibly();
      children.forEach(ProcessHandle::destroyForcibly);
      throw interrupted(e);
    }
  }

  /** Returns what a program says about itself. */
  static String ask(Path program, String option) {
    Result result =
        withScratch(scratch -> run(List.of(program.toString(), option), scratch, scratch));
    if (!result.succeeded()) {
      throw new BuildException(
          "%s %s failed: repair the CUDA toolkit or name another%n%s"
              .formatted(program, option, result.output()));
    }
    return result.output();
  }

  private static BuildException interrupted(InterruptedException e) {
    Thread.currentThread().interrupt();
    return new BuildException("the build was interrupted", e);
  }
}

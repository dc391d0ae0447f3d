package dev.warpjar;

import dev.warpjar.runtime.context.Context;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;

/**
 * The profile that {@code -Dwarpjar.profile=FILE} asks for. It ends with its device, or with the
 * JVM.
 */
final class ProgramProfile {
  private static final AtomicInteger DEVICES = new AtomicInteger();

  private final Context context;
  private final Profile profile;
  private final Path file;
  private final AtomicBoolean isReported = new AtomicBoolean();
  private final Thread atExit = new Thread(this::reportAtExit, "warpjar-profile");

  private ProgramProfile(Context context, Path file) {
    this.context = context;
    this.file = file;
    this.profile = new Profile(context);
  }

  static void start(Context context, Path first) {
    if (Files.isDirectory(first) || !Files.isDirectory(first.toAbsolutePath().resolveSibling(""))) {
      throw new IllegalArgumentException(
          "The system property warpjar.profile is '%s'. Set it to a file in a folder that exists."
              .formatted(first));
    }
    int number = DEVICES.incrementAndGet();
    ProgramProfile whole =
        new ProgramProfile(
            context,
            number == 1 ? first : first.resolveSibling(number + "-" + first.getFileName()));
    context.meter.profiler().atTheEnd(whole::reportAtClose);
    Runtime.getRuntime().addShutdownHook(whole.atExit);
  }

  private void reportAtClose() {
    report();
    try {
      Runtime.getRuntime().removeShutdownHook(atExit);
    } catch (IllegalStateException _) {
      // The JVM is ending, and the hook has nothing left to do.
    }
  }

  private void reportAtExit() {
    if (context.tryEnter()) {
      try {
        context.quietly(context.meter.profiler()::collectAll);
      } finally {
        context.leave();
      }
    }
    report();
  }

  private synchronized void report() {
    if (!isReported.getAndSet(true)) {
      System.err.print(ProfileText.table(profile.entriesSoFar()));
      try {
        profile.writeTraceSoFar(file);
      } catch (IOException e) {
        System.err.println("Cannot write the trace " + file + ": " + e);
      }
    }
  }
}

package dev.warpjar.gradle;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.FileVisitOption;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * Tells whether nvcc might read a header of the user's that is no input of the task. In doubt it
 * says yes.
 */
final class StrayHeaders {
  private static final Pattern INCLUDE =
      Pattern.compile("#\\h*include\\b\\h*(?:[\"<]([^\">\\n]*))?");
  private static final Pattern NAMES_FILES =
      Pattern.compile(
          "(-I|-isystem|--?include|--system-include|--pre-include|-optf|--options-file|-Xcompiler|--compiler-options).*");
  private static final List<String> VARIABLES = List.of("CPATH", "CPLUS_INCLUDE_PATH");

  private StrayHeaders() {}

  static boolean arePossible(Kernels kernels) {
    Stream<String> arguments =
        Stream.concat(Stream.of(kernels.settings), kernels.areas().values().stream())
            .flatMap(it -> it.getNvccArgs().get().stream());
    List<Path> folders = kernels.folders();
    return arguments.anyMatch(NAMES_FILES.asMatchPredicate())
        || VARIABLES.stream().anyMatch(name -> System.getenv(name) != null)
        || folders.stream()
            .filter(Files::isDirectory)
            .anyMatch(folder -> reachesOut(folder, folders));
  }

  private static boolean reachesOut(Path folder, List<Path> folders) {
    try (Stream<Path> files = Files.walk(folder, FileVisitOption.FOLLOW_LINKS)) {
      for (Path file : files.filter(Files::isRegularFile).toList()) {
        if (INCLUDE
            .matcher(Files.readString(file, ISO_8859_1))
            .results()
            .anyMatch(
                include ->
                    include.group(1) == null || !staysWithin(file, include.group(1), folders))) {
          return true;
        }
      }
      return false;
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static boolean staysWithin(Path file, String name, List<Path> folders) {
    if (!name.contains("..")) {
      return !new File(name).isAbsolute();
    }
    File header = new File(file.toFile().getParentFile(), name);
    return header.isFile() && folders.stream().anyMatch(header.toPath().normalize()::startsWith);
  }
}

package dev.warpjar.cli.run;

import dev.warpjar.cli.Failure;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;

/** Reads files and pipes whole, up to a limit. */
final class InputFiles {
  static final int MAX_PIPE_BYTES = 1 << 30;

  private InputFiles() {}

  static byte[] read(Path file, int maxBytes) throws IOException {
    if (Files.isDirectory(file)) {
      throw Failure.badInput(file + " is a folder. Name a file.");
    }
    if (Files.size(file) <= maxBytes) {
      try (InputStream in = Files.newInputStream(file)) {
        byte[] bytes = in.readNBytes(maxBytes + 1);
        if (bytes.length <= maxBytes) {
          return bytes;
        }
      }
    }
    throw Failure.badInput(
        "%s has more than the %d bytes that can be read here. Check that it is the right file."
            .formatted(file, maxBytes));
  }
}

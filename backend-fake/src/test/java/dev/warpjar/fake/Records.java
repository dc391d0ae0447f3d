package dev.warpjar.fake;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.util.List;

/** What the scripts in src/test/hardware have recorded on a GPU. */
final class Records {
  private Records() {}

  static List<String> lines(String name) {
    try (InputStream bytes = Records.class.getResourceAsStream(name)) {
      return new String(bytes.readAllBytes(), StandardCharsets.UTF_8).lines().toList();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}

package dev.warpjar.runtime;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.warpjar.runtime.context.Log;
import java.io.IOException;
import java.io.InputStream;
import java.net.URL;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.Map;
import java.util.Optional;
import java.util.zip.CRC32;
import org.jspecify.annotations.Nullable;

/**
 * The choices that tuning has made, by subject. Each is a line that stands by itself: a version,
 * the subject, the choice and a checksum, between tabs. Lines are only appended, and the last one
 * counts. So processes share a file without a lock, and damage costs only the lines that it
 * touches.
 */
public final class TuningFile {
  private static final String SHIPPED = "META-INF/warpjar/tunings.txt";
  private static final String HEADER = "# Warpjar's tunings";
  private static final String VERSION = "1";
  private static final int MOST_BYTES = 64 << 20;

  private final Map<String, String> choices = new HashMap<>();
  private @Nullable Path file;
  private boolean hasReadShipped;
  private long bytesRead;

  /** Without a file, new choices last as long as this. */
  public TuningFile(@Nullable Path file) {
    this.file = file;
  }

  public synchronized Optional<String> find(String subject) {
    if (!choices.containsKey(escaped(subject))) {
      readNews();
    }
    return Optional.ofNullable(choices.get(escaped(subject))).map(String::translateEscapes);
  }

  public synchronized void put(String subject, String choice) {
    readNews();
    if (escaped(choice).equals(choices.put(escaped(subject), escaped(choice))) || file == null) {
      return;
    }
    String line = VERSION + "\t" + escaped(subject) + "\t" + escaped(choice);
    try {
      Files.createDirectories(file.toAbsolutePath().getParent());
      // The line break comes first, in case the last line was cut short.
      Files.writeString(
          file,
          (bytesRead == 0 ? HEADER : "") + "\n" + line + "\t" + checksum(line) + "\n",
          StandardOpenOption.CREATE,
          StandardOpenOption.APPEND);
    } catch (IOException e) {
      giveUp("cannot be written (" + e + ")");
    }
  }

  private void readNews() {
    if (!hasReadShipped) {
      hasReadShipped = true;
      ClassLoader own = Thread.currentThread().getContextClassLoader();
      (own == null ? ClassLoader.getSystemClassLoader() : own)
          .resources(SHIPPED)
          .forEach(this::readShipped);
    }
    try {
      if (file != null && Files.exists(file) && Files.size(file) != bytesRead) {
        bytesRead = Files.size(file);
        if (bytesRead > MOST_BYTES || !(take(Files.readAllBytes(file)) || bytesRead == 0)) {
          giveUp("holds something else");
        }
      }
    } catch (IOException e) {
      giveUp("cannot be read (" + e + ")");
    }
  }

  private void readShipped(URL resource) {
    try (InputStream in = resource.openStream()) {
      var _ = take(in.readNBytes(MOST_BYTES));
    } catch (IOException e) {
      Log.warn("Cannot read " + resource + ", so its kernels are tuned again: " + e);
    }
  }

  /** Returns whether anything in it is Warpjar's. */
  private boolean take(byte[] bytes) {
    String text = new String(bytes, UTF_8);
    boolean isOurs = text.contains(HEADER);
    for (String line : text.lines().toList()) {
      String[] fields = line.split("\t", -1);
      if (fields.length == 4
          && fields[0].equals(VERSION)
          && fields[3].equals(checksum(line.substring(0, line.lastIndexOf('\t'))))) {
        choices.put(fields[1], fields[2]);
        isOurs = true;
      }
    }
    return isOurs;
  }

  private void giveUp(String reason) {
    Log.warn(
        "The file of tunings %s %s, so each start tunes again. Name another, or delete it."
            .formatted(file, reason));
    file = null;
  }

  private static String escaped(String text) {
    return text.replace("\\", "\\\\")
        .replace("\t", "\\t")
        .replace("\n", "\\n")
        .replace("\r", "\\r");
  }

  private static String checksum(String line) {
    CRC32 crc = new CRC32();
    crc.update(line.getBytes(UTF_8));
    return HexFormat.of().toHexDigits((int) crc.getValue());
  }
}

package dev.warpjar.examples.edges;

import com.drew.imaging.ImageMetadataReader;
import com.drew.imaging.ImageProcessingException;
import com.drew.metadata.exif.ExifIFD0Directory;
import java.awt.image.BufferedImage;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Objects;
import javax.imageio.ImageIO;
import javax.imageio.ImageReader;
import javax.imageio.stream.MemoryCacheImageInputStream;

/** Decodes a file into the picture that a viewer would show. */
final class PictureReader {
  static final int MAX_PIXELS = 1 << 28;
  private static final int MAX_FILE_BYTES = 1 << 30;
  private static final int UPRIGHT = 1;
  private static final char START_OF_JPEG = 0xffd8;
  private static final char START_OF_PIXELS = 0xffda;
  private static final char PROFILE_SEGMENT = 0xffe2;
  private static final char COMMENT_SEGMENT = 0xfffe;

  private PictureReader() {}

  static Picture sample() throws IOException {
    try (InputStream in = PictureReader.class.getResourceAsStream("sample.png")) {
      return decode(Objects.requireNonNull(in).readAllBytes(), "sample.png");
    }
  }

  static Picture read(Path file) throws IOException {
    if (!Files.isReadable(file) || Files.isDirectory(file)) {
      String cause = Files.exists(file) ? " is not a readable file" : " does not exist";
      throw new IOException(file + cause + ". Give the path of a PNG or JPEG.");
    }
    if (Files.size(file) > MAX_FILE_BYTES) {
      throw new IOException(file + " is larger than 1 GiB. Give a smaller PNG or JPEG.");
    }
    try (InputStream in = Files.newInputStream(file)) {
      return decode(in.readNBytes(MAX_FILE_BYTES), file.toString());
    }
  }

  private static Picture decode(byte[] content, String name) throws IOException {
    hideColourProfile(content);
    try (var stream = new MemoryCacheImageInputStream(new ByteArrayInputStream(content))) {
      Iterator<ImageReader> readers = ImageIO.getImageReaders(stream);
      if (!readers.hasNext()) {
        throw new IOException(name + " is not a PNG or JPEG. Convert it to one of those.");
      }
      ImageReader reader = readers.next();
      try {
        reader.setInput(stream, true, true);
        return Pixels.of(image(reader, name), orientation(content));
      } catch (OutOfMemoryError e) {
        throw new IOException(
            name + " does not fit in memory. Scale it down, or raise -Xmx in JAVA_OPTS.", e);
      } finally {
        reader.dispose();
      }
    }
  }

  /**
   * Editors leave JPEGs with a profile for another colour space, which the decoder refuses. Edges
   * need no profile, so its segments become comments.
   */
  private static void hideColourProfile(byte[] content) {
    ByteBuffer jpeg = ByteBuffer.wrap(content);
    if (content.length < 2 || jpeg.getChar(0) != START_OF_JPEG) {
      return;
    }
    for (int at = 2;
        at + 4 <= content.length && content[at] == -1;
        at += 2 + jpeg.getChar(at + 2)) {
      if (jpeg.getChar(at) == START_OF_PIXELS) {
        return;
      }
      if (jpeg.getChar(at) == PROFILE_SEGMENT) {
        jpeg.putChar(at, COMMENT_SEGMENT);
      }
    }
  }

  private static BufferedImage image(ImageReader reader, String name) throws IOException {
    // The JPEG decoder only warns of missing data, and paints the rest grey.
    List<String> gaps = new ArrayList<>();
    reader.addIIOReadWarningListener(
        (_, warning) -> {
          if (warning.matches("(?is).*(truncated|premature|bad huffman|instead of RST).*")) {
            gaps.add(warning);
          }
        });
    int width;
    int height;
    try {
      width = reader.getWidth(0);
      height = reader.getHeight(0);
      if ((long) width * height <= MAX_PIXELS) {
        BufferedImage image = reader.read(0);
        if (!gaps.isEmpty()) {
          throw new IOException(gaps.getFirst());
        }
        return image;
      }
    } catch (IOException | RuntimeException e) {
      if (e.getCause() instanceof OutOfMemoryError error) {
        throw error; // The PNG decoder wraps it.
      }
      throw new IOException(
          "%s is damaged, cut short or oddly encoded (%s). Copy it again, or save it as a PNG."
              .formatted(name, Objects.requireNonNullElse(e.getMessage(), "it ends early")),
          e);
    }
    throw new IOException(
        "%s has %d by %d pixels, and the limit is %d in all. Scale it down."
            .formatted(name, width, height, MAX_PIXELS));
  }

  /** Cameras store the sensor's rows, and note in Exif how the picture is to be turned. */
  private static int orientation(byte[] content) {
    try {
      var exif =
          ImageMetadataReader.readMetadata(new ByteArrayInputStream(content))
              .getFirstDirectoryOfType(ExifIFD0Directory.class);
      Integer noted = exif == null ? null : exif.getInteger(ExifIFD0Directory.TAG_ORIENTATION);
      return noted != null && noted >= 1 && noted <= 8 ? noted : UPRIGHT;
    } catch (ImageProcessingException | IOException | RuntimeException _) {
      return UPRIGHT; // Viewers also show a picture whose notes are damaged.
    }
  }
}

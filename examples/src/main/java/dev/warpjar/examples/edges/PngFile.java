package dev.warpjar.examples.edges;

import static java.nio.file.StandardCopyOption.ATOMIC_MOVE;

import java.awt.image.BufferedImage;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.UUID;
import javax.imageio.ImageIO;
import javax.imageio.stream.MemoryCacheImageOutputStream;

/** A PNG that is written whole or not at all. */
final class PngFile {
  private final Path path;

  /** Checks the path, so that a mistake shows before the work is done. */
  PngFile(Path path) throws IOException {
    this.path = path;
    if (Files.isDirectory(path)) {
      throw new IOException(path + " is a folder. Name a file, such as edges.png.");
    }
    if (!Files.isDirectory(path.toAbsolutePath().resolveSibling(""))) {
      throw new IOException("The folder of " + path + " does not exist. Create it first.");
    }
    // This also saves the second of two photographs that *.jpg matched.
    if (path.toString().matches("(?is).*\\.jpe?g")) {
      throw new IOException("The result is a PNG, unlike " + path + ". End its name in .png.");
    }
  }

  void writeGrey(int width, int height, byte[] levels) throws IOException {
    var image = new BufferedImage(width, height, BufferedImage.TYPE_BYTE_GRAY);
    image.getRaster().setDataElements(0, 0, width, height, levels);
    var png = new ByteArrayOutputStream();
    try (var stream = new MemoryCacheImageOutputStream(png)) {
      ImageIO.write(image, "png", stream);
    }
    try {
      replaceWith(png.toByteArray());
    } catch (IOException e) {
      throw new IOException(
          "Cannot write %s (%s). Check the permissions and the free space.".formatted(path, e), e);
    }
  }

  private void replaceWith(byte[] content) throws IOException {
    if (Files.exists(path) && !Files.isRegularFile(path)) {
      Files.write(path, content); // A pipe, or /dev/null.
      return;
    }
    Path target = Files.exists(path) ? path.toRealPath() : path;
    Path draft = target.resolveSibling(".edges-" + UUID.randomUUID());
    draft.toFile().deleteOnExit();
    Files.move(Files.write(draft, content), target, ATOMIC_MOVE);
  }
}

package dev.warpjar.examples.edges;

import static org.assertj.core.api.Assertions.assertThat;

import dev.warpjar.examples.ExampleRun;
import java.awt.image.BufferedImage;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import javax.imageio.ImageIO;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class EdgesTest {
  private static final Path ROTATED = PictureReaderTest.PICTURES.resolve("exif-6.jpg");

  @TempDir Path folder;

  @Test
  void writesAnUprightPngAndSaysHow() throws IOException {
    Path out = folder.resolve("the edges.png");
    ExampleRun run = ExampleRun.of("edges", ROTATED, out);
    assertThat(run.exitCode()).as(run.err()).isZero();
    assertThat(run.out()).contains("backend ", "device ", "variant ", "sm_", " ms", "24 by 16");
    assertThat(levels(out)).isEqualTo(ReferenceEdges.of(PictureReader.read(ROTATED)));
  }

  @Test
  void theReadmeShowsTheSamplesEdges() throws IOException {
    assertThat(levels(Path.of("../docs/edges.png")))
        .isEqualTo(ReferenceEdges.of(PictureReader.sample()));
  }

  @ParameterizedTest
  @CsvSource({
    "missing.png, out.png, does not exist",
    "notes.png, out.png, is not a PNG or JPEG",
    "., out.png, is not a readable file",
    "in.png, in.png, would replace the input",
    "in.png, photo.JPG, End its name in .png",
    "in.png, nowhere/out.png, Create it first",
    "in.png, ., is a folder",
  })
  void badInputChangesNoFile(String in, String out, String message) throws IOException {
    Files.copy(ROTATED, folder.resolve("in.png"));
    Files.writeString(folder.resolve("notes.png"), "not a picture");
    Files.writeString(folder.resolve("out.png"), "an earlier result");
    ExampleRun run = ExampleRun.of("edges", folder.resolve(in), folder.resolve(out));
    assertThat(run.exitCode()).isEqualTo(2);
    assertThat(run.err()).hasLineCount(1).contains(message);
    assertThat(folder.toFile().list()).containsOnly("in.png", "notes.png", "out.png");
    assertThat(folder.resolve("in.png")).hasSameBinaryContentAs(ROTATED);
    assertThat(folder.resolve("out.png")).hasContent("an earlier result");
  }

  private static byte[] levels(Path png) throws IOException {
    BufferedImage image = ImageIO.read(png.toFile());
    return (byte[])
        image.getRaster().getDataElements(0, 0, image.getWidth(), image.getHeight(), null);
  }
}

package dev.warpjar.examples.edges;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIOException;
import static org.assertj.core.api.Assertions.within;

import java.awt.color.ColorSpace;
import java.awt.color.ICC_Profile;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Each file shows six squares of 8 pixels in two rows, and was written by another encoder. */
class PictureReaderTest {
  static final Path PICTURES = Path.of("src/test/pictures");

  private static final int[] COLOURS = {0x000000, 0xffffff, 0x646464, 0xc82828, 0x28c828, 0x2828c8};
  private static final int[] GREYS = {0x000000, 0xffffff, 0x646464, 0x1e1e1e, 0xa0a0a0, 0xdcdcdc};
  private static final int[] ALPHAS = {255, 0, 128, 255, 64, 200};

  @TempDir Path folder;

  @ParameterizedTest
  @ValueSource(
      strings = {
        "colour.png",
        "colour.jpg",
        "progressive.jpg",
        "colour-16.png",
        "palette.png",
        "cmyk.jpg",
        "grey.png",
        "grey.jpg",
        "grey-16.png",
        "grey-alpha.png",
        "colour-alpha.png",
        "colour-alpha-16.png",
        "palette-alpha.png",
        "exif-2.jpg",
        "exif-3.jpg",
        "exif-4.jpg",
        "exif-5.jpg",
        "exif-6.jpg",
        "exif-7.jpg",
        "exif-8.jpg",
        "exif-6.png"
      })
  void readsWhatAViewerShows(String name) throws IOException {
    Picture picture = PictureReader.read(PICTURES.resolve(name));
    assertThat(picture.width()).isEqualTo(24);
    assertThat(picture.height()).isEqualTo(16);
    int loss = name.endsWith(".jpg") ? 3 : 0;
    for (int i = 0; i < picture.argb().length; i++) {
      int square = i / 24 / 8 * 3 + i % 24 / 8;
      int alpha = name.contains("alpha") ? ALPHAS[square] : 255;
      int expected = alpha << 24 | (name.startsWith("grey") ? GREYS : COLOURS)[square];
      for (int shift = 0; shift < 32; shift += 8) {
        assertThat(picture.argb()[i] >>> shift & 255)
            .as("pixel %d, bits from %d", i, shift)
            .isCloseTo(expected >>> shift & 255, within(loss));
      }
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"colour.png", "colour.jpg", "progressive.jpg"})
  void refusesAFileCutShort(String name) throws IOException {
    byte[] whole = Files.readAllBytes(PICTURES.resolve(name));
    for (int length = 0; length < whole.length - 30; length += 7) {
      Path cut = Files.write(folder.resolve(name), Arrays.copyOf(whole, length));
      assertThatIOException()
          .as("the first %d bytes", length)
          .isThrownBy(() -> PictureReader.read(cut))
          .withMessageContainingAll(name, length < 8 ? " is " : "cut short");
    }
  }

  @Test
  void ignoresAProfileForAnotherColourSpace() throws IOException {
    byte[] jpeg = Files.readAllBytes(PICTURES.resolve("colour.jpg"));
    byte[] grey = ICC_Profile.getInstance(ColorSpace.CS_GRAY).getData();
    byte[] title = "ICC_PROFILE\0\1\1".getBytes(US_ASCII);
    int length = 2 + title.length + grey.length;
    ByteBuffer tagged = ByteBuffer.allocate(jpeg.length + 2 + length).put(jpeg, 0, 2);
    tagged.putChar((char) 0xffe2).putChar((char) length).put(title).put(grey);
    tagged.put(jpeg, 2, jpeg.length - 2);

    assertThat(PictureReader.read(Files.write(folder.resolve("a.jpg"), tagged.array())).argb())
        .isEqualTo(PictureReader.read(PICTURES.resolve("colour.jpg")).argb());
  }

  @Test
  void refusesTooManyPixelsFromTheHeaderAlone() throws IOException {
    byte[] png = Files.readAllBytes(PICTURES.resolve("grey.png"));
    ByteBuffer.wrap(png).putInt(16, 100_000).putInt(20, 100_000);
    Path huge = Files.write(folder.resolve("huge.png"), png);
    assertThatIOException()
        .isThrownBy(() -> PictureReader.read(huge))
        .withMessageContainingAll("100000 by 100000", "Scale it down");
  }
}

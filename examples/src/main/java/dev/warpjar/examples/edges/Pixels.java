package dev.warpjar.examples.edges;

import java.awt.color.ColorSpace;
import java.awt.image.BufferedImage;
import java.awt.image.ColorModel;
import java.awt.image.ComponentColorModel;

/** Converts a decoded image of any colour model and orientation to a {@link Picture}. */
final class Pixels {
  private Pixels() {}

  /** Takes Exif's orientation, 1 to 8. */
  static Picture of(BufferedImage image, int orientation) {
    boolean transposed = orientation >= 5;
    boolean fromRight = orientation == 2 || orientation == 3 || orientation >= 7;
    boolean fromBottom =
        orientation == 3 || orientation == 4 || orientation == 6 || orientation == 7;
    int width = image.getWidth();
    int height = image.getHeight();
    int[] argb = new int[width * height];
    int[] row = new int[width];
    int[] samples = new int[width * image.getRaster().getNumBands()];
    for (int y = 0; y < height; y++) {
      readRow(image, y, samples, row);
      int v = fromBottom ? height - 1 - y : y;
      for (int x = 0; x < width; x++) {
        int u = fromRight ? width - 1 - x : x;
        argb[transposed ? u * height + v : v * width + u] = row[x];
      }
    }
    return transposed ? new Picture(height, width, argb) : new Picture(width, height, argb);
  }

  // getRGB takes grey and CMYK samples for linear light, and so would lighten them.
  private static void readRow(BufferedImage image, int y, int[] samples, int[] row) {
    ColorModel model = image.getColorModel();
    int space = model.getColorSpace().getType();
    int bits = model.getComponentSize(0);
    if (!(model instanceof ComponentColorModel) || (bits != 8 && bits != 16) || !isKnown(space)) {
      image.getRGB(0, y, row.length, 1, row, 0, row.length);
      return;
    }
    image.getRaster().getPixels(0, y, row.length, 1, samples);
    for (int i = 0; i < samples.length; i++) {
      samples[i] >>= bits - 8;
    }
    int bands = model.getNumComponents();
    for (int x = 0, i = 0; x < row.length; x++, i += bands) {
      int alpha = model.hasAlpha() ? samples[i + bands - 1] : 255;
      row[x] = alpha << 24 | rgb(space, samples, i);
    }
  }

  private static boolean isKnown(int space) {
    return space == ColorSpace.TYPE_GRAY
        || space == ColorSpace.TYPE_RGB
        || space == ColorSpace.TYPE_CMYK;
  }

  private static int rgb(int space, int[] samples, int i) {
    return switch (space) {
      case ColorSpace.TYPE_GRAY -> samples[i] * 0x010101;
      case ColorSpace.TYPE_RGB -> samples[i] << 16 | samples[i + 1] << 8 | samples[i + 2];
      default -> {
        int black = samples[i + 3];
        yield unInked(samples[i], black) << 16
            | unInked(samples[i + 1], black) << 8
            | unInked(samples[i + 2], black);
      }
    };
  }

  private static int unInked(int ink, int black) {
    return (255 - ink) * (255 - black) / 255;
  }
}

package dev.warpjar.examples.edges;

import java.io.IOException;
import java.nio.file.Path;

/** The same filters in plain Java: direct convolutions, with neither tiles nor separate passes. */
public final class ReferenceEdges {
  private static final int[] BINOMIAL = {1, 4, 6, 4, 1};
  private static final int[] SMOOTH = {1, 2, 1};
  private static final int[] DIFFERENCE = {-1, 0, 1};

  private ReferenceEdges() {}

  /** Takes IN and OUT as the example does, for comparing their files. */
  public static void main(String[] args) throws IOException {
    Picture picture = PictureReader.read(Path.of(args[0]));
    new PngFile(Path.of(args[1])).writeGrey(picture.width(), picture.height(), of(picture));
  }

  static byte[] of(Picture picture) {
    int[] grey = new int[picture.argb().length];
    for (int i = 0; i < grey.length; i++) {
      grey[i] = brightness(picture.argb()[i]);
    }
    int[] blurred = convolve(grey, picture.width(), BINOMIAL, BINOMIAL);
    for (int i = 0; i < grey.length; i++) {
      blurred[i] = (blurred[i] + 8) / 16;
    }
    int[] dx = convolve(blurred, picture.width(), DIFFERENCE, SMOOTH);
    int[] dy = convolve(blurred, picture.width(), SMOOTH, DIFFERENCE);
    byte[] edges = new byte[grey.length];
    for (int i = 0; i < edges.length; i++) {
      float squared = (float) (dx[i] * dx[i] + dy[i] * dy[i]);
      edges[i] = (byte) Math.min((int) (float) Math.sqrt(squared) / 16, 255);
    }
    return edges;
  }

  private static int brightness(int argb) {
    int alpha = argb >>> 24;
    int luma = (77 * (argb >> 16 & 255) + 150 * (argb >> 8 & 255) + 29 * (argb & 255)) / 256;
    return (luma * alpha + 128 * (255 - alpha)) / 255;
  }

  private static int[] convolve(int[] values, int width, int[] across, int[] down) {
    int height = values.length / width;
    int reach = across.length / 2;
    int[] sums = new int[values.length];
    for (int at = 0; at < sums.length; at++) {
      for (int j = 0; j < down.length; j++) {
        int y = Math.clamp(at / width + j - (long) reach, 0, height - 1);
        for (int i = 0; i < across.length; i++) {
          int x = Math.clamp(at % width + i - (long) reach, 0, width - 1);
          sums[at] += across[i] * down[j] * values[y * width + x];
        }
      }
    }
    return sums;
  }
}

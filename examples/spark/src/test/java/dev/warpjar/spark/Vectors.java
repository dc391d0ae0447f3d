package dev.warpjar.spark;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Test data, and a search in plain Java. */
final class Vectors {
  private Vectors() {}

  /** Small whole numbers, so that there are ties between splits. */
  static float[][] random(long seed, int count, int dimension) {
    Random random = new Random(seed);
    float[][] vectors = new float[count][dimension];
    for (float[] vector : vectors) {
      for (int i = 0; i < dimension; i++) {
        vector[i] = random.nextInt(4);
      }
    }
    return vectors;
  }

  static byte[] bytes(float[]... vectors) {
    ByteBuffer bytes =
        ByteBuffer.allocate(Arrays.stream(vectors).mapToInt(each -> 4 + 4 * each.length).sum())
            .order(ByteOrder.LITTLE_ENDIAN);
    for (float[] vector : vectors) {
      bytes.putInt(vector.length).asFloatBuffer().put(vector);
      bytes.position(bytes.position() + 4 * vector.length);
    }
    return bytes.array();
  }

  static Path write(Path file, float[]... vectors) throws IOException {
    Files.createDirectories(file.getParent());
    return Files.write(file, bytes(vectors));
  }

  static List<String> nearest(float[][] base, float[][] queries, int k) {
    return Arrays.stream(queries).map(query -> nearest(base, query, k)).toList();
  }

  private static String nearest(float[][] base, float[] query, int k) {
    double[] distances = new double[base.length];
    for (int i = 0; i < base.length; i++) {
      for (int j = 0; j < query.length; j++) {
        distances[i] += Math.pow(base[i][j] - query[j], 2);
      }
    }
    return IntStream.range(0, base.length)
        .boxed()
        .sorted(Comparator.comparingDouble(i -> distances[i]))
        .limit(k)
        .map(String::valueOf)
        .collect(Collectors.joining(" "));
  }
}

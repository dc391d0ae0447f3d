package dev.warpjar.examples.knn;

import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Test data, and the search as plainly as it can be written. */
final class Vectors {
  private Vectors() {}

  static float[][] random(long seed, int count, int dimension, float centre, float spread) {
    Random random = new Random(seed);
    float[][] vectors = new float[count][dimension];
    for (float[] vector : vectors) {
      for (int i = 0; i < dimension; i++) {
        vector[i] = centre + spread * random.nextFloat(-1, 1);
      }
    }
    return vectors;
  }

  static byte[] bytes(float[]... vectors) {
    int size = Arrays.stream(vectors).mapToInt(vector -> 4 + 4 * vector.length).sum();
    ByteBuffer bytes = ByteBuffer.allocate(size).order(ByteOrder.LITTLE_ENDIAN);
    for (float[] vector : vectors) {
      bytes.putInt(vector.length);
      for (float value : vector) {
        bytes.putFloat(value);
      }
    }
    return bytes.array();
  }

  static Fvecs fvecs(float[][] vectors) {
    return Fvecs.of("vectors", MemorySegment.ofArray(bytes(vectors)));
  }

  static List<String> nearest(float[][] base, float[][] queries, int k) {
    return Arrays.stream(queries)
        .map(
            query ->
                IntStream.range(0, base.length)
                    .boxed()
                    .sorted(Comparator.comparingDouble(i -> squaredDistance(query, base[i])))
                    .limit(k)
                    .map(String::valueOf)
                    .collect(Collectors.joining(" ")))
        .toList();
  }

  static List<String> lines(Neighbours found) {
    return IntStream.range(0, found.queries()).mapToObj(found::line).toList();
  }

  private static double squaredDistance(float[] a, float[] b) {
    return IntStream.range(0, a.length).mapToDouble(i -> Math.pow((double) a[i] - b[i], 2)).sum();
  }
}

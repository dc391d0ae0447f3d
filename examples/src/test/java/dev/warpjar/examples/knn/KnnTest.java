package dev.warpjar.examples.knn;

import static dev.warpjar.examples.knn.Vectors.bytes;
import static dev.warpjar.examples.knn.Vectors.random;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.warpjar.examples.ExampleRun;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.RandomAccessFile;
import java.io.StringWriter;
import java.lang.foreign.Arena;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.concurrent.atomic.AtomicLong;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class KnnTest {
  private final float[][] base = random(1, 20, 3, 0, 1);
  private final float[][] queries = random(2, 3, 3, 0, 1);

  @TempDir Path folder;

  private ExampleRun knn(byte[] baseBytes, byte[] queryBytes, int k) throws IOException {
    return ExampleRun.of(
        "knn",
        Files.write(folder.resolve("my base.fvecs"), baseBytes),
        Files.write(folder.resolve("100%s.fvecs"), queryBytes),
        k);
  }

  private static void assertRefused(ExampleRun run, String... words) {
    assertThat(run.exitCode()).isEqualTo(2);
    assertThat(run.out()).isEmpty();
    assertThat(run.err()).contains(words);
  }

  @Test
  void printsALineForEachQuery() throws IOException {
    ExampleRun run = knn(bytes(base), bytes(queries), 4);

    assertThat(run.exitCode()).isZero();
    assertThat(run.out().lines()).isEqualTo(Vectors.nearest(base, queries, 4));
    assertThat(knn(bytes(base), new byte[0], 4)).isEqualTo(new ExampleRun(0, "", ""));
  }

  @Test
  void namesATruncatedFile() throws IOException {
    assertRefused(
        knn(Arrays.copyOf(bytes(base), 20 * 16 - 3), bytes(queries), 1),
        "my base.fvecs is truncated: vector 19 has 13 of its 16 bytes");
    assertRefused(knn(bytes(base), new byte[2], 1), "100%s.fvecs is truncated");
  }

  @Test
  void namesAMismatchedDimension() throws IOException {
    assertRefused(knn(bytes(base), bytes(new float[5]), 1), "base.fvecs has 3", "s.fvecs has 5");
    base[7] = new float[4];
    assertRefused(knn(bytes(base), bytes(queries), 1), "Vector 7 of", "dimension 4");
    // The file's size is now a whole number of records, so only the kernel can tell.
    base[7] = new float[7];
    assertRefused(knn(bytes(base), bytes(queries), 1), "Vector 7 of", "dimension 7");
  }

  @Test
  void namesWhereTwoJoinedFilesMeet() throws IOException {
    // Four records of 20 bytes are as long as five of 16.
    for (int first : new int[] {1, 2, 15, 16, 19}) {
      float[][] joined = base.clone();
      Arrays.fill(joined, first, joined.length, new float[] {1, 2, 3, 4});
      assertRefused(
          knn(bytes(joined), bytes(queries), 1), "Vector " + first + " of", "dimension 4");
    }
  }

  @Test
  void namesAVectorThatIsNotFinite() throws IOException {
    base[11][2] = Float.NaN;
    assertRefused(knn(bytes(base), bytes(queries), 20), "Vector 11 of", "base.fvecs holds NaN");
    queries[2][0] = Float.NEGATIVE_INFINITY;
    assertRefused(knn(bytes(base), bytes(queries), 1), "Vector 2 of", "-Infinity");
  }

  @Test
  void refusesOtherBadInput() throws IOException {
    assertRefused(knn("\uFEFF1,2,3\r\n".getBytes(UTF_8), bytes(queries), 1), "not an .fvecs file");
    assertRefused(knn(bytes(base), bytes(queries), 21), "only 20 vectors");
    assertRefused(knn(bytes(base), bytes(queries), 0), "from 1 to 4096");
    assertRefused(ExampleRun.of("knn", folder.resolve("absent"), folder, 1), "does not exist");
    assertRefused(ExampleRun.of("knn", folder, folder, 1), "not a readable file");
  }

  @Test
  void refusesTheOtherFilesOfADataSet() throws IOException {
    for (String name : new String[] {"truth.ivecs", "base.BVECS", "base.fvecs.gz", "base.fbin"}) {
      Path file = Files.write(folder.resolve(name), bytes(base));
      assertRefused(ExampleRun.of("knn", file, file, 1), name + " is not an .fvecs file");
    }
  }

  @Test
  void mapsASparseFileOfFourGibibytes() throws IOException {
    Path path = folder.resolve("large.fvecs");
    try (RandomAccessFile file = new RandomAccessFile(path.toFile(), "rw");
        Arena arena = Arena.ofShared()) {
      file.write(bytes(base[0]));
      file.seek(1L << 32);
      file.write(bytes(base[1]));

      Fvecs last = Fvecs.map(path, arena).slice(1L << 28, 5);

      assertThat(last.count()).isOne();
      assertThat(last.records().asByteBuffer()).isEqualTo(ByteBuffer.wrap(bytes(base[1])));
    }
  }

  @Test
  void showsProgressOnlyOnLongWork() {
    StringWriter text = new StringWriter();
    AtomicLong nanos = new AtomicLong();
    Progress progress = new Progress(new PrintWriter(text), 100, nanos::get);

    progress.accept(5);
    nanos.set(3_000_000_000L);
    progress.accept(20);
    progress.accept(5);
    nanos.set(9_000_000_000L);
    progress.accept(70);

    assertThat(text.toString().lines()).containsExactly("knn: 25%, about 9 s left");
  }
}

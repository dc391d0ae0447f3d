package dev.warpjar.spark;

import static dev.warpjar.spark.Vectors.bytes;
import static dev.warpjar.spark.Vectors.random;
import static dev.warpjar.spark.Vectors.write;
import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.warpjar.Device;
import dev.warpjar.examples.knn.Fvecs;
import dev.warpjar.examples.knn.NearestNeighbours;
import dev.warpjar.fake.FakeBackend;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.lang.foreign.MemorySegment;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import org.apache.hadoop.conf.Configuration;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class FvecsFilesTest {
  private final Configuration hadoop = new Configuration();
  private final float[][] vectors = random(1, 9, 3);

  @TempDir Path folder;

  private FvecsFiles list(Path path) throws IOException {
    return FvecsFiles.list(path.toString(), hadoop);
  }

  @Test
  void readsAcrossFilesInTheOrderOfTheirNames() throws Exception {
    write(folder.resolve("c.fvecs"), Arrays.copyOfRange(vectors, 5, 9));
    write(folder.resolve("b.fvecs"));
    write(folder.resolve("a[1].fvecs"), Arrays.copyOfRange(vectors, 0, 5));
    Files.writeString(folder.resolve("_SUCCESS"), "{}");
    Files.writeString(folder.resolve(".DS_Store"), "other");

    Fvecs read = list(folder).read(3, 100, hadoop);

    assertThat(read.firstIndex()).isEqualTo(3);
    assertThat(read.records().toArray(JAVA_BYTE))
        .isEqualTo(bytes(Arrays.copyOfRange(vectors, 3, 9)));
    assertThat(list(folder.resolve("*")).files()).isEqualTo(list(folder).files());
    assertThat(list(folder.resolve("a[1].fvecs")).count()).isEqualTo(5);
  }

  @Test
  void indicesPassTheRangeOfAnInt() throws Exception {
    try (RandomAccessFile sparse = new RandomAccessFile(folder.resolve("a").toFile(), "rw")) {
      sparse.write(bytes(new float[] {0}));
      sparse.seek(8L << 31);
      sparse.write(bytes(new float[] {5}, new float[] {1}));
    }
    write(folder.resolve("b"), new float[] {9}, new float[] {4});
    Fvecs query = Fvecs.of("query", MemorySegment.ofArray(bytes(new float[] {4})));

    Fvecs split = list(folder).read(1L << 31, 4, hadoop);

    try (Device gpu = Device.open(new FakeBackend());
        NearestNeighbours search = new NearestNeighbours(gpu)) {
      assertThat(search.search(split, query, 3, _ -> {}).line(0))
          .isEqualTo("2147483651 2147483648 2147483649");
    }
  }

  @Test
  void listingNamesATruncatedFileAndAnotherDimension() throws IOException {
    write(folder.resolve("a.fvecs"), vectors);
    Path second = Files.write(folder.resolve("b.fvecs"), Arrays.copyOf(bytes(vectors), 9 * 16 - 1));
    assertThatThrownBy(() -> list(folder))
        .hasMessageContaining("b.fvecs is truncated: vector 8 has 15 of its 16 bytes");

    write(second, new float[5]);
    assertThatThrownBy(() -> list(folder))
        .hasMessageContainingAll("a.fvecs has 3", "b.fvecs has 5");

    vectors[4] = new float[2];
    write(second, vectors);
    assertThatThrownBy(() -> list(folder))
        .hasMessageContainingAll("Vector 4 of", "b.fvecs has dimension 2");
  }

  @Test
  void readingNamesAVectorByItsPlaceInItsFile() throws IOException {
    write(folder.resolve("a.fvecs"), vectors);
    vectors[4] = new float[7]; // As long as two others, so the file ends as it should.
    write(folder.resolve("b.fvecs"), vectors);
    FvecsFiles files = list(folder);

    assertThatThrownBy(() -> files.read(11, 5, hadoop))
        .isInstanceOf(FaultyVectorException.class)
        .hasMessageContainingAll("Vector 4 of", "b.fvecs has dimension 7");
  }

  @Test
  void refusesAPathWithoutFiles() throws IOException {
    assertThatThrownBy(() -> list(folder.resolve("absent"))).hasMessageContaining("does not exist");
    assertThatThrownBy(() -> list(folder.resolve("*.x"))).hasMessageContaining("does not exist");
    assertThatThrownBy(() -> list(folder)).hasMessageContaining("holds no files");
    write(folder.resolve("inner/a.fvecs"), vectors);
    assertThatThrownBy(() -> list(folder)).hasMessageContaining("inner is a folder within");
  }
}

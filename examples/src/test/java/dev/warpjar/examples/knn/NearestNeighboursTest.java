package dev.warpjar.examples.knn;

import static dev.warpjar.examples.knn.Vectors.fvecs;
import static dev.warpjar.examples.knn.Vectors.lines;
import static dev.warpjar.examples.knn.Vectors.nearest;
import static dev.warpjar.examples.knn.Vectors.random;
import static org.assertj.core.api.Assertions.assertThat;

import dev.warpjar.Device;
import dev.warpjar.DeviceOptions;
import dev.warpjar.fake.FakeBackend;
import dev.warpjar.ptx.PtxTier;
import java.util.concurrent.atomic.AtomicLong;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** On the best backend, which is the fake where there is no GPU. */
class NearestNeighboursTest {
  @ParameterizedTest(name = "{0}")
  @CsvSource({
    "one chunk,                   sm_80, 700,  5, 10, 0,    1,     1000000",
    "several chunks and passes,   sm_75, 150,  3,  4, 0,    1,     2000",
    "more neighbours than lanes,  sm_80,  90, 33, 70, 0,    1,     1000000",
    "far from the origin,         sm_75,  80,  8,  5, 1000, 0.01,  1000000",
    "all at one point,            sm_80,  50,  2,  5, 3,    0,     1000000",
    "squares that overflow,       sm_80,  50,  4,  5, 1e25, 1e24,  1000000",
    "squares that underflow,      sm_80,  50,  4,  5, 0,    1e-25, 1000000"
  })
  void isExact(
      String name,
      String tier,
      int count,
      int dimension,
      int k,
      float centre,
      float spread,
      long bytes) {
    float[][] base = random(1, count, dimension, centre, spread);
    float[][] queries = random(2, 5, dimension, centre, spread);
    AtomicLong pairs = new AtomicLong();
    try (Device gpu = Device.open(DeviceOptions.DEFAULT.withTierLimit(PtxTier.parse(tier)))) {
      try (NearestNeighbours search = new NearestNeighbours(gpu, bytes)) {
        Neighbours found = search.search(fvecs(base), fvecs(queries), k, pairs::addAndGet);

        assertThat(lines(found)).isEqualTo(nearest(base, queries, k));
      }
      assertThat(pairs).hasValue(5L * count);
      assertThat(gpu.openResources()).isEmpty();
      if (gpu.backend() instanceof FakeBackend fake) {
        assertThat(fake.findings()).isEmpty();
      }
    }
  }

  @Test
  void partsOfTheBaseMergeIntoTheWhole() {
    float[][] base = random(3, 40, 2, 0, 1);
    float[][] queries = {base[1], base[20]};
    base[30] = base[1];
    try (Device gpu = Device.open();
        NearestNeighbours search = new NearestNeighbours(gpu)) {
      Neighbours few = search.search(fvecs(base).slice(0, 3), fvecs(queries), 5, _ -> {});
      Neighbours rest = search.search(fvecs(base).slice(3, 99), fvecs(queries), 5, _ -> {});

      assertThat(few.k()).isEqualTo(3);
      assertThat(lines(rest.merge(few, 5))).isEqualTo(nearest(base, queries, 5));
    }
  }
}

package dev.warpjar.blas;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.BitSet;
import java.util.Random;
import org.junit.jupiter.api.Test;

class StorageTest {
  private static Storage random(Random random) {
    int columns = 1 + random.nextInt(4);
    int count = 1 + random.nextInt(3);
    int stride = count == 1 ? 0 : random.nextInt(25);
    return new Storage(
        1 + random.nextInt(3), columns, false, 4 << random.nextInt(2), count, stride);
  }

  private static BitSet bytes(Storage s, int address, int size) {
    BitSet bytes = new BitSet();
    for (int i = 0; i < s.count() * s.rows(); i++) {
      int start = address + (i / s.rows() * (int) s.stride() + i % s.rows() * s.leading()) * size;
      bytes.set(start, start + s.columns() * size);
    }
    return bytes;
  }

  @Test
  void neverMissesAnOverlap() {
    Random random = new Random(1);
    for (int i = 0; i < 50_000; i++) {
      Storage c = random(random);
      Storage a = random(random);
      int size = 2 << random.nextInt(2);
      int atC = 4 * random.nextInt(20);
      int atA = size * random.nextInt(40);
      BitSet bytesOfC = bytes(c, atC, 4);

      assertThat(bytesOfC.length()).isEqualTo(atC + 4 * c.extent());
      if (bytesOfC.intersects(bytes(a, atA, size))) {
        assertThat(c.overlaps(atC, 4, a, atA, size)).as("%s and %s", c, a).isTrue();
      }
      if (c.areMatricesApart()) {
        assertThat(bytesOfC.cardinality()).isEqualTo(4 * c.count() * c.rows() * c.columns());
      }
    }
  }

  @Test
  void allowsBlocksOfOneMatrixAndHeadsSideBySide() {
    Storage block = new Storage(4, 4, false, 8, 1, 0);

    assertThat(block.overlaps(1016, 4, block, 1000, 4)).isFalse();
    assertThat(new Storage(10, 64, false, 512, 8, 64).areMatricesApart()).isTrue();
  }
}

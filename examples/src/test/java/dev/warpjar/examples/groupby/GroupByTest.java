package dev.warpjar.examples.groupby;

import static org.assertj.core.api.Assertions.assertThat;

import dev.warpjar.examples.ExampleRun;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.Arrays;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.memory.RootAllocator;
import org.apache.arrow.vector.BigIntVector;
import org.apache.arrow.vector.Float4Vector;
import org.apache.arrow.vector.VarCharVector;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.apache.arrow.vector.ipc.ArrowFileWriter;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class GroupByTest {
  private static final long BIG = (1L << 60) + 1;

  private Path file;

  /** Each batch is rows of a key, a value and a weight. The second is empty. */
  @BeforeEach
  void writeTable(@TempDir Path folder) throws IOException {
    Long[][][] batches = {
      {{7L, 1L, 1L}, {null, 5L, 1L}, {0L, null, 1L}, {-3L, BIG, 1L}},
      {},
      {
        {7L, 4L, 1L},
        {7L, 100L, null},
        {7L, 1000L, 0L},
        {null, null, 1L},
        {2L, 5L, 2L},
        {9L, -1L, 3L}
      }
    };
    file = folder.resolve("mes données.arrow");
    try (BufferAllocator allocator = new RootAllocator();
        BigIntVector keys = new BigIntVector("clé", allocator);
        BigIntVector values = new BigIntVector("v", allocator);
        Float4Vector weights = new Float4Vector("w", allocator);
        VectorSchemaRoot table =
            VectorSchemaRoot.of(keys, values, weights, new VarCharVector("name", allocator));
        ArrowFileWriter writer =
            new ArrowFileWriter(
                table,
                null,
                FileChannel.open(file, StandardOpenOption.CREATE, StandardOpenOption.WRITE))) {
      for (Long[][] rows : batches) {
        table.allocateNew();
        for (int i = 0; i < rows.length; i++) {
          Long[] row = rows[i];
          keys.setSafe(i, row[0] == null ? 0 : 1, row[0] == null ? 99 : row[0]);
          values.setSafe(i, row[1] == null ? 0 : 1, row[1] == null ? 99 : row[1]);
          weights.setSafe(i, row[2] == null ? 0 : 1, row[2] == null ? 99 : row[2].floatValue());
        }
        table.setRowCount(rows.length);
        writer.writeBatch();
      }
    }
  }

  @Test
  void nullsCountAsInSql() {
    ExampleRun run = ExampleRun.of("groupby", file, "--key=clé", "--value=v", "--where=w");

    assertThat(run.out().lines().skip(1))
        .containsExactly(
            "-3\t" + BIG + "\t1", "2\t5\t1", "7\t5\t2", "null\t5\t1", "9\t-1\t1", "0\tnull\t0");
    assertThat(run.err()).contains("10 rows make 6 groups", "They agree");
  }

  @Test
  void aFilterMayLeaveNothing() {
    ExampleRun run =
        ExampleRun.of("groupby", file, "--key=clé", "--value=w", "--where=w", "--above=5");

    assertThat(run.out().lines()).hasSize(1);
    assertThat(run.exitCode()).isZero();
  }

  @Test
  void theSampleAgrees() {
    assertThat(ExampleRun.of("groupby", "--rows=5000").err()).contains("51 groups", "They agree");
  }

  @Test
  void badInputIsNamed() throws IOException {
    assertThat(ExampleRun.of("groupby", file).err())
        .contains("no column shop", "[clé, v, w, name]");
    assertThat(ExampleRun.of("groupby", file, "--key=name").err())
        .contains("name: Utf8", "signed integers");
    byte[] bytes = Files.readAllBytes(file);
    Files.write(file, Arrays.copyOf(bytes, bytes.length - 20));
    ExampleRun cut = ExampleRun.of("groupby", file);
    assertThat(cut.err()).contains("no whole Arrow IPC file");
    assertThat(cut.exitCode()).isEqualTo(2);
  }
}

package dev.warpjar.examples.groupby;

import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.SplittableRandom;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.vector.Float8Vector;
import org.apache.arrow.vector.IntVector;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.apache.arrow.vector.ipc.ArrowFileWriter;

/** Writes a table of sales to try the query on. A few of each column's values are null. */
final class Sample {
  private static final int BATCH_ROWS = 1 << 20;
  private static final int MOST_SHOPS = 100_000;

  private Sample() {}

  static void write(Path file, long rows, BufferAllocator allocator) throws IOException {
    SplittableRandom random = new SplittableRandom(1);
    int shops = Math.clamp(rows / 100, 1, MOST_SHOPS);
    IntVector shop = new IntVector("shop", allocator);
    Float8Vector amount = new Float8Vector("amount", allocator);
    IntVector items = new IntVector("items", allocator);
    try (VectorSchemaRoot table = VectorSchemaRoot.of(shop, amount, items);
        FileChannel channel = FileChannel.open(file, StandardOpenOption.WRITE);
        ArrowFileWriter writer = new ArrowFileWriter(table, null, channel)) {
      for (long left = rows; left > 0; left -= BATCH_ROWS) {
        int n = (int) Math.min(left, BATCH_ROWS);
        table.allocateNew();
        for (int row = 0; row < n; row++) {
          shop.setSafe(row, isSet(random), random.nextInt(shops));
          amount.setSafe(row, isSet(random), random.nextInt(100_000) / 100.0);
          items.setSafe(row, isSet(random), random.nextInt(10));
        }
        table.setRowCount(n);
        writer.writeBatch();
      }
    }
  }

  private static int isSet(SplittableRandom random) {
    return random.nextInt(50) == 0 ? 0 : 1;
  }
}

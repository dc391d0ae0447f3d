package dev.warpjar.examples.groupby;

import dev.warpjar.Allocator;
import dev.warpjar.Device;
import dev.warpjar.DeviceArray;
import dev.warpjar.Launch;
import dev.warpjar.Scope;
import dev.warpjar.algorithms.Algorithms;
import dev.warpjar.examples.kernels.Columns;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.List;
import org.apache.arrow.memory.ArrowBuf;
import org.apache.arrow.vector.BaseFixedWidthVector;
import org.apache.arrow.vector.FloatingPointVector;
import org.jspecify.annotations.Nullable;

/**
 * The query on a device: each batch is uploaded and widened, and then all rows are sorted and
 * summed.
 */
final class DeviceQuery implements AutoCloseable {
  private final Batch batch;
  private final Scope memory;
  private final Algorithms algorithms;
  private final Columns kernels;
  private final List<Rows> batches = new ArrayList<>();

  private record Rows(
      DeviceArray.OfLong keys,
      DeviceArray.OfLong amounts,
      DeviceArray.OfInt present,
      DeviceArray.OfByte withKey,
      DeviceArray.OfByte withoutKey) {
    static Rows allocate(Allocator memory, long n) {
      return new Rows(
          memory.allocateLongs(n),
          memory.allocateLongs(n),
          memory.allocateInts(n),
          memory.allocateBytes(n),
          memory.allocateBytes(n));
    }

    List<DeviceArray> arrays() {
      return List.of(keys, amounts, present, withKey, withoutKey);
    }
  }

  DeviceQuery(Device gpu, Batch batch) {
    this.batch = batch;
    this.memory = gpu.newScope();
    this.algorithms = memory.own(Algorithms.open(gpu));
    this.kernels = memory.own(Columns.load(gpu));
  }

  void addBatch() {
    int n = batch.rows();
    Rows rows = Rows.allocate(memory, n);
    batches.add(rows);
    try (Scope uploads = memory.newScope()) {
      Columns.Column key = upload(uploads, batch.key());
      BaseFixedWidthVector tested = batch.tested();
      kernels.widen(
          Launch.over(n),
          n,
          key,
          upload(uploads, batch.value()),
          tested == null ? key : upload(uploads, tested),
          tested != null,
          batch.limit(),
          rows.keys,
          rows.amounts,
          rows.present,
          rows.withKey,
          rows.withoutKey);
    }
  }

  private static Columns.Column upload(Scope scope, BaseFixedWidthVector vector) {
    long rows = vector.getValueCount();
    return new Columns.Column(
        scope.upload(bytesOf(vector.getDataBuffer(), rows * vector.getTypeWidth())),
        vector.getNullCount() == 0
            ? null
            : scope.upload(bytesOf(vector.getValidityBuffer(), Math.ceilDiv(rows, 8))),
        vector.getTypeWidth(),
        vector instanceof FloatingPointVector);
  }

  private static MemorySegment bytesOf(ArrowBuf buffer, long length) {
    if (length > Math.min(buffer.capacity(), Integer.MAX_VALUE)) {
      throw new IllegalArgumentException(
          "A batch has a column that is cut short, or over 2 GiB. Write the file again, in smaller batches.");
    }
    return MemorySegment.ofBuffer(buffer.nioBuffer(0, (int) length));
  }

  List<Group> finish() {
    Rows all = joinBatches();
    List<Group> groups = new ArrayList<>(groupsOf(all, all.withKey, true));
    groups.addAll(groupsOf(all, all.withoutKey, false));
    groups.sort(Group.ORDER); // They are in order but for the nulls, so this is one pass.
    return groups;
  }

  private Rows joinBatches() {
    Rows all = Rows.allocate(memory, batches.stream().mapToLong(it -> it.keys.length()).sum());
    long start = 0;
    for (Rows rows : batches) {
      long n = rows.keys.length();
      for (int i = 0; i < rows.arrays().size(); i++) {
        try (DeviceArray part = rows.arrays().get(i)) {
          part.copyTo(all.arrays().get(i).slice(start, n));
        }
      }
      start += n;
    }
    batches.clear();
    return all;
  }

  private List<Group> groupsOf(Rows all, DeviceArray.OfByte passes, boolean haveKeys) {
    try (Scope scope = memory.newScope()) {
      var room = scope.allocateLongs(passes.length());
      long n = algorithms.selectPositions(passes, room);
      var rows = room.slice(0, n);
      var keys = gathered(all.keys, rows, scope.allocateLongs(n));
      algorithms.sortByKey(keys, rows);

      var sums = scope.allocateLongs(n);
      var counts = scope.allocateLongs(n);
      var names = scope.allocateLongs(n);
      algorithms
          .byKey(keys)
          .sum(typed(gathered(all.amounts, rows, scope.allocateLongs(n))), typed(sums));
      algorithms.byKey(keys).sum(gathered(all.present, rows, scope.allocateInts(n)), counts);
      long groups = algorithms.unique(keys, names);

      var order = scope.allocateLongs(groups);
      algorithms.descending().argSort(typed(sums.slice(0, groups)), order);
      var line = scope.allocateLongs(groups);
      return listed(
          haveKeys ? gathered(names, order, line).toArray() : null,
          gathered(sums, order, line).toArray(),
          gathered(counts, order, line).toArray());
    }
  }

  private <A extends DeviceArray> A gathered(A in, DeviceArray positions, A out) {
    algorithms.gather(in, positions, out);
    return out;
  }

  private DeviceArray typed(DeviceArray.OfLong amounts) {
    return batch.sumsFloats() ? amounts.asDoubles() : amounts;
  }

  private List<Group> listed(long @Nullable [] keys, long[] sums, long[] counts) {
    List<Group> groups = new ArrayList<>();
    for (int i = 0; i < sums.length; i++) {
      Number sum =
          batch.sumsFloats() ? (Number) Double.longBitsToDouble(sums[i]) : (Number) sums[i];
      groups.add(new Group(keys == null ? null : keys[i], counts[i] == 0 ? null : sum, counts[i]));
    }
    return groups;
  }

  @Override
  public void close() {
    memory.close();
  }
}

package dev.warpjar.tck.rules;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertSame;

import dev.warpjar.DeviceArray;
import dev.warpjar.DeviceStream;
import dev.warpjar.Launch;
import dev.warpjar.MemoryPool;
import dev.warpjar.tck.bench.ApiBench;
import dev.warpjar.tck.bench.DriverBench;
import dev.warpjar.tck.bench.Gate;
import dev.warpjar.tck.kernels.Tables;
import dev.warpjar.tck.kernels.Tables.Entry;
import java.util.List;

/** Section 19: arrays that are stored in other arrays. */
public final class StoredArrayRules {
  private static final Launch ONE = DriverBench.ONE_THREAD;

  private StoredArrayRules() {}

  /** Looks the kernels up at once, since that may wait for a stream that is held. */
  private static Tables tables(ApiBench bench) {
    Tables tables = Tables.load(bench.device());
    var _ = List.of(tables.appendThrough(), tables.copyEntry());
    return tables;
  }

  private static DeviceArray.Of<Entry> tableOf(DeviceArray.OfInt value) {
    return value.device().upload(Entry.TYPE, List.of(new Entry(value)));
  }

  @Rule(id = "19.1", title = "Work that can reach a stored array counts as its use")
  public static void reached(ApiBench bench) {
    Tables tables = tables(bench);
    DeviceArray.OfInt value = bench.ints(4);
    DeviceArray.Of<Entry> table = tableOf(value);
    DeviceStream stream = bench.device().newStream();
    Gate gate = bench.hold(stream);
    tables.appendThrough(ONE.on(stream), table, 0, 2);
    table.close();
    bench.openWhenAwaited(gate);
    assertArrayEquals(new int[] {42}, value.toArray());
  }

  @Rule(id = "19.2", title = "Closing a stored array defers its release")
  public static void deferred(ApiBench bench) {
    Tables tables = tables(bench);
    MemoryPool pool = bench.device().newPool(1024);
    DeviceArray.OfInt first = pool.upload(new int[] {1});
    DeviceArray.OfInt second = bench.ints(4);
    DeviceArray.Of<Entry> table = tableOf(first);
    DeviceStream stream = bench.device().newStream();
    first.close();
    assertEquals(Integer.BYTES, pool.usedBytes(), "what is used while it is stored");

    Gate gate = bench.hold(stream);
    tables.appendThrough(ONE.on(stream), table, 0, 9);
    table.set(0, new Entry(second), stream);
    tables.appendThrough(ONE.on(stream), table, 0, 2);
    DeviceArray.OfInt newcomer = pool.upload(new int[] {7});
    gate.open();
    assertArrayEquals(new int[] {42}, second.toArray());
    assertArrayEquals(new int[] {7}, newcomer.toArray(), "an array that was allocated meanwhile");
    bench.device().synchronize();
    assertEquals(Integer.BYTES, pool.usedBytes(), "what is used once it has been overwritten");
  }

  @Rule(id = "19.3", title = "Reading a pointer gives back its array")
  public static void readBack(ApiBench bench) {
    DeviceArray.OfInt value = bench.ints(1, 2).slice(1, 1);
    assertSame(value, tableOf(value).get(0).value());
  }

  @Rule(id = "19.4", title = "A pointer that a kernel wrote keeps nothing alive")
  public static void writtenByKernel(ApiBench bench) {
    MemoryPool pool = bench.device().newPool(1024);
    DeviceArray.OfInt value = pool.upload(new int[1]);
    DeviceArray.Of<Entry> table = tableOf(value);
    DeviceArray.Of<Entry> copy = bench.device().allocate(Entry.TYPE, 1);
    tables(bench).copyEntry(ONE, table, copy);
    assertSame(value, copy.get(0).value(), "while the first table still stores it");
    long address = value.address();
    value.close();
    table.close();
    assertEquals(0, pool.usedBytes());
    assertEquals(address, copy.get(0).value().address());
    assertEquals(0, copy.get(0).value().length());
  }
}

package dev.warpjar.tck.rules;

import static dev.warpjar.model.DriverCodes.OUT_OF_MEMORY;
import static dev.warpjar.tck.rules.Checks.assertRefused;
import static dev.warpjar.tck.rules.Checks.assertRejected;
import static dev.warpjar.tck.rules.Checks.assertWithin;
import static dev.warpjar.tck.rules.Checks.inParallel;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.warpjar.Allocator;
import dev.warpjar.DeviceArray;
import dev.warpjar.DeviceStream;
import dev.warpjar.MemoryPool;
import dev.warpjar.model.DeviceFeature;
import dev.warpjar.model.DeviceOutOfMemoryException;
import dev.warpjar.spi.MemoryPools;
import dev.warpjar.tck.bench.ApiBench;
import dev.warpjar.tck.bench.DriverBench;
import dev.warpjar.tck.bench.Gate;
import dev.warpjar.tck.bench.RawPool;
import java.util.Arrays;
import java.util.List;
import java.util.OptionalLong;
import java.util.stream.IntStream;

/** Section 13: memory that is allocated and freed in stream order. */
public final class PoolRules {
  private static final long MIB = 1 << 20;

  private PoolRules() {}

  @Rule(
      id = "13.1",
      title = "Pool memory is aligned, and usable from its point in the stream",
      calls = "createPool allocateFromPool")
  public static void allocation(DriverBench bench) {
    RawPool pool = RawPool.forRule(bench);
    long[] addresses = new long[3];
    Arrays.setAll(addresses, i -> pool.allocate(bench.stream, 4 + i, i + 1));
    for (int i = 0; i < addresses.length; i++) {
      assertEquals(0, addresses[i] % 256, "an address modulo 256");
      bench.append(bench.stream, addresses[i], 7);
      assertEquals((i + 1) * 10 + 7, bench.readInt(addresses[i]));
      pool.free(bench.stream, addresses[i]);
    }
  }

  @Rule(
      id = "13.2",
      title = "A free waits its turn, and nothing else waits for it",
      calls = "freeToPool settleFrees trimPool")
  public static void orderedFree(DriverBench bench) {
    RawPool pool = RawPool.forRule(bench);
    long result = bench.ints(0);
    long held = bench.newStream();
    long early = pool.allocate(held, MIB, 4);
    Gate gate = bench.hold(held);
    bench.append(held, early, 2);
    bench.driver.copyOnDevice(bench.context, held, result, early, Integer.BYTES);
    pool.free(held, early);
    long other = pool.allocate(bench.stream, MIB, 9);
    assertEquals(9, bench.readInt(other));
    boolean _ = pool.settle(held);
    pool.trim(0);
    assertFalse(bench.isDone(held), "something waited for the free");
    gate.open();
    bench.await(held);
    assertEquals(42, bench.readInt(result));
    pool.free(bench.stream, other);
  }

  @Rule(
      id = "13.3",
      title = "Memory that was freed to a pool is used again",
      calls = "freeToPool allocateFromPool")
  public static void reuse(DriverBench bench) {
    RawPool pool = RawPool.forRule(bench);
    long bytes = Math.min(1024 * MIB, bench.driver.freeMemoryBytes(bench.context) / 4);
    for (long sum = 0; sum <= bench.driver.deviceMemoryBytes(bench.ordinal); sum += bytes) {
      pool.free(bench.stream, pool.allocate(bench.stream, bytes, 0));
      bench.await(bench.stream);
    }
    assertEquals(42, bench.readInt(bench.ints(42)));
  }

  @Rule(
      id = "13.4",
      title = "Trimming gives back the frees that were settled",
      calls = "freeToPool settleFrees trimPool reservedBytes")
  public static void trimming(DriverBench bench) {
    RawPool pool = RawPool.forRule(bench);
    assertEquals(0, pool.reserved());
    long address = pool.allocate(bench.stream, 8 * MIB, 0);
    assertWithin(8 * MIB, 1024 * MIB, pool.reserved(), "what is reserved for 8 MiB");
    pool.free(bench.stream, address);
    bench.await(bench.stream);
    assertTrue(pool.settle(bench.stream), "an idle stream's frees are settled");
    long held = pool.reserved();
    pool.trim(1L << 32);
    assertEquals(held, pool.reserved(), "what is reserved after trimming to 4 GiB");
    pool.trim(0);
    assertEquals(0, pool.reserved(), "what is reserved after trimming");
  }

  @Rule(
      id = "13.5",
      title = "What a pool handed out outlasts its trimming and its destruction",
      calls = "trimPool destroyPool")
  public static void outlasting(DriverBench bench) {
    RawPool pool = RawPool.create(bench);
    long value = pool.allocate(bench.stream, Integer.BYTES, 4);
    bench.await(bench.stream);
    pool.trim(0);
    pool.destroy();
    bench.append(bench.stream, value, 2);
    assertEquals(42, bench.readInt(value));
    pool.free(bench.stream, value);
  }

  @Rule(
      id = "13.6",
      title = "A pool that runs out of memory stays usable",
      calls = "allocateFromPool")
  public static void outOfMemory(DriverBench bench) {
    RawPool pool = RawPool.forRule(bench);
    assertRefused(() -> pool.allocate(bench.stream, MemoryRules.TOO_MUCH, 0), OUT_OF_MEMORY);
    long value = pool.allocate(bench.stream, Integer.BYTES, 42);
    assertEquals(42, bench.readInt(value));
    pool.free(bench.stream, value);
  }

  @Rule(id = "13.7", title = "A budget bounds what a pool's arrays hold")
  public static void budget(ApiBench bench) {
    MemoryPool pool = bench.device().newPool(1000);
    DeviceArray first = pool.allocateBytes(600);
    assertEquals(600, pool.usedBytes());
    assertTrue(pool.reservedBytes() >= 600);
    assertRejected(
        DeviceOutOfMemoryException.class, () -> pool.allocateBytes(401), "budget of 1000");
    first.close();
    pool.allocateBytes(1000).close();
    bench.device().synchronize();
    pool.trim();
    assertEquals(List.of(0L, 0L), List.of(pool.usedBytes(), pool.reservedBytes()));
  }

  @Rule(id = "13.8", title = "An allocation waits for closed arrays before it gives up")
  public static void reclaiming(ApiBench bench) {
    MemoryPool pool = bench.device().newPool(8);
    DeviceArray.OfInt busy = pool.upload(new int[2]);
    DeviceStream first = bench.device().newStream();
    DeviceStream second = bench.device().newStream();
    List<Gate> gates = List.of(bench.hold(first), bench.hold(second));
    bench.append(first, busy.slice(0, 1), 1);
    bench.append(second, busy.slice(1, 1), 1);
    busy.close();
    bench.openWhenAwaited(gates.toArray(Gate[]::new));
    assertArrayEquals(new int[] {4, 2}, pool.upload(new int[] {4, 2}).toArray());
    assertTrue(
        gates.getFirst().isOpen(), "the budget was exceeded while the closed array was in use");
  }

  @Rule(id = "13.9", title = "A loop that allocates in stream order runs ahead in constant memory")
  public static void runningAhead(ApiBench bench) {
    assumeTrue(bench.device().caps().supports(DeviceFeature.MEMORY_POOLS), "there are no pools");
    DeviceStream stream = bench.device().newStream();
    Allocator ordered = bench.device().newPool(Integer.BYTES).on(stream);
    ordered.allocateInts(1).close();
    DeviceArray.OfInt results = bench.ints(new int[9]);
    Gate gate = bench.hold(stream);
    for (int i = 0; i < 9; i++) {
      try (DeviceArray.OfInt scratch = ordered.allocateInts(1)) {
        scratch.fill(i, stream);
        scratch.copyTo(results.slice(i, 1), stream);
      }
    }
    assertFalse(stream.isIdle(), "the loop waited for the device");
    gate.open();
    assertArrayEquals(IntStream.range(0, 9).toArray(), results.toArray());
  }

  @Rule(id = "13.10", title = "Pools and budgets work on a driver without pools")
  public static void withoutPools(ApiBench bench) {
    bench.spy.hide(MemoryPools.class);
    budget(bench);
    assertEquals(List.of(2, 2), List.of(bench.spy.calls("allocate"), bench.spy.calls("free")));
  }

  @Rule(id = "13.11", title = "A closed pool refuses allocations, and its arrays stay")
  public static void closedPool(ApiBench bench) {
    MemoryPool pool = bench.device().newPool(1000);
    DeviceArray.OfInt value = pool.upload(new int[] {4});
    pool.close();
    assertRejected(IllegalStateException.class, () -> pool.allocateInts(1), "closed");
    bench.append(bench.device().defaultStream(), value, 2);
    assertArrayEquals(new int[] {42}, value.toArray());
  }

  @Rule(id = "13.12", title = "Threads that stay within a budget are never refused")
  public static void sharedBudget(ApiBench bench) {
    int threads = 4;
    MemoryPool pool = bench.device().newPool(threads * 64L);
    inParallel(
        Thread.ofPlatform(),
        threads,
        _ -> {
          DeviceStream first = bench.device().newStream();
          DeviceStream second = bench.device().newStream();
          for (int i = 0; i < 100; i++) {
            try (DeviceArray.OfByte array = pool.allocateBytes(64)) {
              array.slice(0, 32).fill((byte) 1, first);
              array.slice(32, 32).fill((byte) 2, second);
            }
          }
        });
    bench.device().synchronize();
    assertEquals(0, pool.usedBytes());
  }

  @Rule(id = "13.13", title = "A steady loop of requests allocates nothing from the driver")
  public static void steadyLoop(ApiBench bench) {
    int afterFirst = 0;
    for (int i = 1; i <= 5; i++) {
      try (DeviceArray.OfInt value = bench.ints(i)) {
        bench.append(bench.device().defaultStream(), value, 2);
        assertArrayEquals(new int[] {10 * i + 2}, value.toArray());
      }
      int calls =
          bench.spy.calls("allocate", "free", "allocateFromPool", "freeToPool", "allocatePinned");
      afterFirst = i == 1 ? calls : afterFirst;
      assertEquals(afterFirst, calls, "the calls that allocate or free");
    }
  }

  @Rule(
      id = "13.14",
      title = "A pool's sizes have 64 bits",
      calls = "allocateFromPool reservedBytes",
      firstDeviceOnly = true)
  public static void beyondFourGib(DriverBench bench) {
    RawPool pool = RawPool.forRule(bench);
    assumeTrue(bench.freeBytes() > 5120 * MIB, "less than 5 GiB is free");
    long bytes = 4096 * MIB + Integer.BYTES;
    long address = pool.allocate(bench.stream, bytes, 1);
    bench.driver.fill(bench.context, bench.stream, address + bytes - 4, 42, Integer.BYTES, 1);
    assertEquals(42, bench.readInt(address + bytes - 4), "the last int");
    OptionalLong reserved = pool.pools().reservedBytes(bench.context, pool.handle());
    pool.freeAndSettle(address);
    assertWithin(bytes, 2 * bytes, reserved.orElse(bytes), "what is reserved");
  }

  @Rule(id = "13.15", title = "A free waits for what its stream waits for", calls = "freeToPool")
  public static void freeAfterWait(DriverBench bench) {
    RawPool pool = RawPool.forRule(bench);
    long result = bench.ints(0);
    long event = bench.newEvent(false);
    long user = bench.newStream();
    long freer = bench.newStream();
    long value = pool.allocate(user, MIB, 42);
    Gate gate = bench.hold(user);
    bench.driver.copyOnDevice(bench.context, user, result, value, Integer.BYTES);
    bench.driver.recordEvent(bench.context, user, event);
    bench.driver.waitForEvent(bench.context, freer, event);
    pool.free(freer, value);
    gate.letOthersRun();
    long other = pool.allocate(bench.stream, MIB, 9);
    bench.await(bench.stream);
    gate.open();
    bench.await(freer);
    pool.free(bench.stream, other);
    assertEquals(42, bench.readInt(result), "what the memory held before its free");
  }
}

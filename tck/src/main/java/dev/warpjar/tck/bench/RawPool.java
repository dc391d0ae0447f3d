package dev.warpjar.tck.bench;

import static org.junit.jupiter.api.Assertions.assertTrue;
import static org.junit.jupiter.api.Assumptions.abort;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.warpjar.spi.DeviceAttribute;
import dev.warpjar.spi.MemoryPools;

/** One of the driver's pools. */
public record RawPool(DriverBench bench, MemoryPools pools, long handle) {
  /** Creates a pool that the rule must destroy, or skips the rule. */
  public static RawPool create(DriverBench bench) {
    assumeTrue(
        bench.attribute(DeviceAttribute.MEMORY_POOLS_SUPPORTED) != 0, "the device has no pools");
    MemoryPools pools = bench.feature(MemoryPools.class);
    return new RawPool(bench, pools, pools.createPool(bench.context, bench.ordinal));
  }

  /** Creates a pool that ends with the bench. */
  public static RawPool forRule(DriverBench bench) {
    RawPool pool = create(bench);
    bench.atEnd(pool::destroy);
    return pool;
  }

  public static boolean isOffered(DriverBench bench) {
    return bench.has(MemoryPools.class, DeviceAttribute.MEMORY_POOLS_SUPPORTED);
  }

  /** Allocates memory whose first int is a value. */
  public long allocate(long stream, long bytes, int value) {
    long address = pools.allocateFromPool(bench.context, stream, handle, bytes);
    bench.driver.fill(bench.context, stream, address, value, Integer.BYTES, 1);
    return address;
  }

  public void free(long stream, long address) {
    pools.freeToPool(bench.context, stream, address);
  }

  public boolean settle(long stream) {
    return pools.settleFrees(bench.context, stream);
  }

  /** Frees memory on the bench's stream, so that it can be trimmed. */
  public void freeAndSettle(long address) {
    free(bench.stream, address);
    bench.await(bench.stream);
    assertTrue(settle(bench.stream), "an idle stream's frees are settled");
  }

  public void trim(long keptBytes) {
    pools.trimPool(bench.context, handle, keptBytes);
  }

  public long reserved() {
    return pools
        .reservedBytes(bench.context, handle)
        .orElseGet(() -> abort("the driver cannot tell what a pool reserves"));
  }

  public void destroy() {
    pools.destroyPool(bench.context, handle);
  }
}

package dev.warpjar.backend.fake.driver;

import dev.warpjar.spi.MemoryPools;
import java.util.Map;
import java.util.OptionalLong;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;

/**
 * Pools that keep nothing for reuse: every array gets fresh addresses, so that a stale pointer or a
 * read before a write is found. A free takes effect when its stream reaches it.
 */
final class FakePools implements MemoryPools {
  private final FakeDriver driver;
  private final Map<Long, Share> shares = new ConcurrentHashMap<>();

  private record Pool(AtomicLong reserved) {}

  private record Share(Pool pool, long bytes) {}

  FakePools(FakeDriver driver) {
    this.driver = driver;
  }

  @Override
  public long createPool(long context, int ordinal) {
    driver.usable(context, "cuMemPoolCreate");
    return driver.handles.add(new Pool(new AtomicLong()));
  }

  @Override
  public void destroyPool(long context, long pool) {
    driver.handles.remove(pool, Pool.class, "cuMemPoolDestroy");
  }

  @Override
  public long allocateFromPool(long context, long stream, long pool, long bytes) {
    Pool source = driver.find(context, pool, Pool.class, "cuMemAllocFromPoolAsync");
    driver.find(context, stream, FakeStream.class, "cuMemAllocFromPoolAsync");
    long address = driver.allocate(context, bytes);
    shares.put(address, new Share(source, bytes));
    source.reserved().addAndGet(bytes);
    return address;
  }

  @Override
  public void freeToPool(long context, long stream, long address) {
    FakeStream queue = driver.handles.get(stream, FakeStream.class, "cuMemFreeAsync");
    driver.scheduler.releaseInOrder(queue, () -> free(context, address));
  }

  private void free(long context, long address) {
    driver.free(context, address);
    Share share = shares.remove(address);
    if (share != null) {
      share.pool().reserved().addAndGet(-share.bytes());
    }
  }

  @Override
  public OptionalLong reservedBytes(long context, long pool) {
    return OptionalLong.of(
        driver.find(context, pool, Pool.class, "cuMemPoolGetAttribute").reserved().get());
  }

  @Override
  public void trimPool(long context, long pool, long keptBytes) {
    driver.find(context, pool, Pool.class, "cuMemPoolTrimTo"); // There is never anything unused.
  }
}

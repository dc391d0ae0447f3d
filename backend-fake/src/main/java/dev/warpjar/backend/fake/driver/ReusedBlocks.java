package dev.warpjar.backend.fake.driver;

import dev.warpjar.backend.fake.check.race.ReuseOrder;
import dev.warpjar.backend.fake.memory.Allocation;
import dev.warpjar.model.DriverCodes;
import dev.warpjar.model.DriverException;
import dev.warpjar.spi.ReuseChecks;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * The arrays in the blocks that the api reuses. Each gets fresh addresses of exactly its size, so
 * it is checked like an allocation of its own. Only the block counts as device memory.
 *
 * <p>An array exists as soon as it is begun. {@link ReuseOrder} finds work that uses it too early.
 */
final class ReusedBlocks implements ReuseChecks {
  private final FakeDriver driver;
  private final Map<Long, Block> blocks = new HashMap<>();
  private final Map<Long, Allocation> openArrays = new HashMap<>();

  private static final class Block {
    final ReuseOrder order = new ReuseOrder();

    /** The latest array, last, and those whose end is still queued. */
    final List<Allocation> arrays = new ArrayList<>();

    long uses;
  }

  ReusedBlocks(FakeDriver driver) {
    this.driver = driver;
  }

  @Override
  public synchronized long beginUse(long context, long stream, long address, long bytes) {
    String call = "beginUse";
    Allocation memory = driver.usable(context, call).block(address, call);
    if (stream != AT_ONCE) {
      driver.find(context, stream, FakeStream.class, call);
    }
    if (bytes <= 0 || bytes > memory.size) {
      throw new DriverException(
          DriverCodes.INVALID_VALUE,
          call,
          "a block of %d bytes cannot hold an array of %d".formatted(memory.size, bytes));
    }
    Block block = blocks.computeIfAbsent(address, _ -> new Block());
    if (block.uses > 0) {
      if (openArrays.containsKey(block.arrays.getLast().address)) {
        throw new DriverException(
            DriverCodes.INVALID_VALUE, call, "the block still has an array: end that first");
      }
      driver.faults.countAllocation(bytes, memory.size, call);
    }
    Allocation array = driver.addresses.allocate(bytes, Allocation.Origin.HOST, "");
    if (array == null) {
      throw new DriverException(DriverCodes.OUT_OF_MEMORY, call, "");
    }
    block.order.place(array, ++block.uses);
    block.arrays.removeIf(Allocation::isFreed);
    block.arrays.add(array);
    openArrays.put(array.address, array);
    return array.address;
  }

  @Override
  public void endUse(long context, long stream, long address) {
    String call = "endUse";
    if (stream == AT_ONCE) {
      close(address, call).free();
    } else {
      FakeStream queue = driver.handles.get(stream, FakeStream.class, call);
      driver.scheduler.releaseInOrder(queue, close(address, call)::free);
    }
  }

  private synchronized Allocation close(long address, String call) {
    Allocation array = openArrays.remove(address);
    if (array == null) {
      throw new DriverException(
          DriverCodes.INVALID_VALUE, call, "no array has begun there, or it has ended already");
    }
    return array;
  }

  /** Ends whatever is left in a block that has been freed. */
  synchronized void onFree(long address) {
    Block block = blocks.remove(address);
    if (block != null) {
      for (Allocation array : block.arrays) {
        openArrays.remove(array.address, array);
        array.free();
      }
    }
  }
}

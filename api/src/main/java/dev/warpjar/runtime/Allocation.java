package dev.warpjar.runtime;

import dev.warpjar.model.DeviceOutOfMemoryException;
import dev.warpjar.model.DriverCodes;
import dev.warpjar.model.DriverException;
import java.util.List;

/** Device memory that the driver allocated for an array. */
public final class Allocation implements Resource {
  private final Region region;

  private Allocation(Region region) {
    this.region = region;
  }

  public static Allocation create(Context context, long bytes, String description) {
    context.resources.collect();
    try {
      return allocate(context, bytes, description);
    } catch (DeviceOutOfMemoryException e) {
      if (bytes > context.caps.totalMemoryBytes() || !context.resources.reclaim()) {
        throw e;
      }
      return allocate(context, bytes, description);
    }
  }

  private static Allocation allocate(Context context, long bytes, String description) {
    return context.call(
        () -> {
          long address = bytes == 0 ? 0 : LongCalls.get(() -> reserve(context, bytes));
          Allocation allocation = new Allocation(new Region(context, new Usage(), address, bytes));
          context.resources.add(allocation, description, bytes);
          return allocation;
        });
  }

  private static long reserve(Context context, long bytes) {
    try {
      return context.driver.allocate(context.handle, bytes);
    } catch (DriverException e) {
      if (e.code() != DriverCodes.OUT_OF_MEMORY) {
        throw e;
      }
      throw new DeviceOutOfMemoryException(
          "Cannot allocate %d bytes on %s, where %d of %d are free."
                  .formatted(
                      bytes,
                      context.caps.name(),
                      context.driver.freeMemoryBytes(context.handle),
                      context.caps.totalMemoryBytes())
              + " Close arrays that are no longer needed, or work in smaller pieces.",
          e);
    }
  }

  public Region region() {
    return region;
  }

  public void close() {
    region.context().resources.close(this);
  }

  @Override
  public List<Fence> retire() {
    return region.usage().retire();
  }

  @Override
  public void destroy() {
    Context context = region.context();
    if (region.bytes() > 0) {
      LongCalls.run(() -> context.driver.free(context.handle, region.address()));
    }
  }
}

package dev.warpjar.runtime.context;

import dev.warpjar.model.DeviceFeature;
import dev.warpjar.model.DeviceLimit;
import dev.warpjar.model.DriverCodes;
import dev.warpjar.model.DriverException;
import dev.warpjar.spi.ContextLimits;
import dev.warpjar.spi.toolkit.LongCalls;
import java.util.Objects;

/** Reads and changes a device's limits, and explains a refusal. */
public record Limits(Context context) {
  public long get(DeviceLimit limit) {
    ContextLimits limits = feature(limit);
    return context.call(() -> limits.limit(context.handle, limit));
  }

  public void set(DeviceLimit limit, long bytes) {
    ContextLimits limits = feature(limit);
    if (bytes < 1) {
      throw new IllegalArgumentException(
          "%s cannot be %d. Give a positive number of bytes.".formatted(limit, bytes));
    }
    // The driver would refuse even the same value once the memory is in use.
    if (get(limit) == bytes) {
      return;
    }
    try {
      context.run(() -> LongCalls.run(() -> limits.setLimit(context.handle, limit, bytes)));
    } catch (DriverException e) {
      throw e.code() == DriverCodes.INVALID_VALUE ? refusal(limit, bytes, e) : e;
    }
  }

  private ContextLimits feature(DeviceLimit limit) {
    Objects.requireNonNull(limit, "limit");
    return context.require(
        DeviceFeature.LIMITS, ContextLimits.class, "keep to the default of " + limit);
  }

  private RuntimeException refusal(DeviceLimit limit, long bytes, DriverException cause) {
    String refused = "%s refused %d for %s. ".formatted(context.caps.name(), bytes, limit);
    if (limit == DeviceLimit.STACK_BYTES) {
      return new IllegalArgumentException(refused + "Give at most 500 KiB.", cause);
    }
    String function = limit == DeviceLimit.PRINTF_BYTES ? "printf" : "malloc or free";
    return new IllegalStateException(
        refused + "Set it before the first launch of a kernel that calls " + function + ".", cause);
  }
}

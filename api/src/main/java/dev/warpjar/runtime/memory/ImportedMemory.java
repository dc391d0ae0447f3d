package dev.warpjar.runtime.memory;

import dev.warpjar.runtime.context.CleanUp;
import dev.warpjar.runtime.context.Context;
import dev.warpjar.runtime.stream.Streams;
import dev.warpjar.spi.AddressChecks;

/** Device memory that another library owns, and wants back when the work on it has ended. */
public final class ImportedMemory extends TrackedResource {
  private final long bytes;
  private final Runnable whenReleased;

  private ImportedMemory(Streams streams, long bytes, Runnable whenReleased) {
    super(streams);
    this.bytes = bytes;
    this.whenReleased = whenReleased;
  }

  public static Region wrap(Streams streams, long address, long bytes, Runnable whenReleased) {
    Context context = streams.context;
    return context.call(
        () -> {
          if (bytes < 0 || (bytes > 0 && !isReachable(context, address, bytes))) {
            throw new IllegalArgumentException(
                "The %d bytes at 0x%x are not memory of %s."
                        .formatted(bytes, address, context.caps.name())
                    + " Pass a device pointer of its primary context, and a size in bytes.");
          }
          ImportedMemory memory = new ImportedMemory(streams, bytes, whenReleased);
          return new Region(context.resources.add(memory), address, bytes);
        });
  }

  private static boolean isReachable(Context context, long address, long bytes) {
    return address != 0
        && context
            .driver
            .feature(AddressChecks.class)
            .map(
                checks ->
                    checks.isDeviceAddress(context.handle, address)
                        && checks.isDeviceAddress(context.handle, address + bytes - 1))
            .orElse(true);
  }

  @Override
  protected String description() {
    return "imported array of " + bytes + " bytes";
  }

  @Override
  protected void destroy() {
    CleanUp.runUsersCode(context, "The release of imported memory", whenReleased);
  }
}

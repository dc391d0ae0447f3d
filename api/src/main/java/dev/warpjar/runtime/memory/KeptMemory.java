package dev.warpjar.runtime.memory;

import dev.warpjar.runtime.context.Context;
import dev.warpjar.runtime.stream.Streams;

/** A little device memory of Warpjar's own, in no pool's budget and in no list of leaks. */
public final class KeptMemory extends TrackedResource {
  private final long address;

  private KeptMemory(Streams streams, long bytes) {
    super(streams);
    this.address = new BlockSource.Plain(context).allocate(bytes);
  }

  public static Region allocate(Streams streams, long bytes) {
    Context context = streams.context;
    KeptMemory memory = context.call(() -> context.resources.add(new KeptMemory(streams, bytes)));
    return new Region(memory, memory.address, bytes);
  }

  @Override
  protected void destroy() {
    new BlockSource.Plain(context).free(address);
  }
}

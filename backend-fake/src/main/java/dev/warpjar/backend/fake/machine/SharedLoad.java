package dev.warpjar.backend.fake.machine;

import dev.warpjar.backend.fake.decode.Lanes;
import dev.warpjar.backend.fake.decode.Operation;

/** A plain read of consecutive words of shared memory, which {@link SharedReader} may shorten. */
public final class SharedLoad implements Operation {
  final int slot;
  final long offset;
  final int bytes;
  final int firstDestination;
  final int[] destinations;

  private final Operation general;

  /** Takes the same read as an operation that suits any lanes and any addresses. */
  public SharedLoad(Access access, int[] destinations, Operation general) {
    slot = access.slot();
    offset = access.offset();
    bytes = Integer.BYTES * destinations.length;
    firstDestination = destinations[0];
    this.destinations = destinations;
    this.general = general;
  }

  @Override
  public void execute(Lanes lanes, int mask) {
    execute((Warp) lanes, mask, false);
  }

  void execute(Warp warp, int mask, boolean repeats) {
    if (mask != Lanes.ALL || !warp.sharedReader.tryRead(this, repeats)) {
      general.execute(warp, mask);
    }
  }
}

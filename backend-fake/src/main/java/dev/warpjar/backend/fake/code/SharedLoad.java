package dev.warpjar.backend.fake.code;

import dev.warpjar.backend.fake.decode.Lanes;
import dev.warpjar.backend.fake.decode.Operation;

/** A plain read of consecutive words of shared memory, for which a whole warp has a shorter way. */
public final class SharedLoad implements Operation {
  public final int slot;
  public final long offset;
  public final int bytes;
  public final int firstDestination;
  public final int[] destinations;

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
    general.execute(lanes, mask);
  }
}

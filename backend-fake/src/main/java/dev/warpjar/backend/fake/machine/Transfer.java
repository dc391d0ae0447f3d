package dev.warpjar.backend.fake.machine;

import dev.warpjar.backend.fake.decode.Lanes;
import dev.warpjar.backend.fake.memory.Page;

/** Moves the bytes of one access, for some lanes whose addresses lie in one page. */
public interface Transfer {
  /** Takes each lane's offset in the page, and returns the lanes that changed its bytes. */
  int move(Threads warp, Page page, int[] offsets, int lanes);

  /** As {@link #move}, for all 32 lanes with their bytes side by side. */
  default int moveRow(Threads warp, Page page, int[] offsets) {
    return move(warp, page, offsets, Lanes.ALL);
  }

  default Payload payload() {
    return Payload.NONE;
  }
}

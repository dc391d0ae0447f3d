package dev.warpjar.backend.fake.machine;

import dev.warpjar.backend.fake.decode.Lanes;

/** The part of a warp's access that lies in one page. A warp reuses the object. */
public final class Located {
  /** Each lane's offset in the page. */
  public final int[] offsets = new int[Lanes.COUNT];

  public int lanes;

  /** The size of each lane's access. */
  public int bytes;

  /** Whether all 32 lanes take part, and each one's bytes follow the last one's. */
  public boolean isRow;

  /** Whether it is one lane's range of any length and alignment. */
  public boolean isRange;

  /** The lanes that wrote other bytes than were there. */
  public int changed;
}

package dev.warpjar.backend.fake.check.race;

/** One instruction's access to one page. A warp reuses the object, and hears of conflicts. */
public abstract class WarpAccess {
  protected final BlockClocks clocks;
  protected final int warp;

  /** Each lane's offset in the page. */
  protected int[] offsets = {};

  protected int lanes;
  protected int bytes;

  /** Whether all lanes take part, side by side. */
  protected boolean isRow;

  /** The instruction, as a {@link Site}. */
  protected int site;

  protected WarpAccess(BlockClocks clocks, int warp) {
    this.clocks = clocks;
    this.warp = warp;
  }

  /** Hears that nothing orders a lane's access after an earlier one to the same bytes. */
  protected abstract void onRace(
      int lane, long earlierStamp, int earlierSite, boolean earlierWrote);

  /** Hears of the same, where both are volatile and come from one warp. */
  protected abstract void onVolatileExchange(int lane, long earlierStamp, int earlierSite);

  /** Hears that a plain read only prepared an atomic at the same address. */
  protected abstract void onGuess(int readSite);
}

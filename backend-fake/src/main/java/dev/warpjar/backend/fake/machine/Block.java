package dev.warpjar.backend.fake.machine;

import dev.warpjar.backend.fake.code.SharedLayout;
import dev.warpjar.backend.fake.decode.Lanes;
import dev.warpjar.backend.fake.memory.Page;
import dev.warpjar.backend.fake.memory.Space;
import dev.warpjar.model.Dim3;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** A resident block's place and shared memory. One host thread at a time works on it. */
public final class Block {
  public final Grid grid;
  public final int warpCount;

  /** A page for each variable of the {@link SharedLayout}. */
  public final Page[] shared;

  /** Whether a warp waits for a change in memory, which another block may have to make. */
  public boolean waits;

  /** Those of each warp. */
  final List<PendingCopies> copies = new ArrayList<>();

  private long number;
  private Dim3 index = Dim3.of(0);
  private int liveWarps;

  public Block(Grid grid) {
    this.grid = grid;
    warpCount = Math.ceilDiv((int) grid.request.block().count(), Lanes.COUNT);
    shared = new Page[grid.program.shared().count()];
    Arrays.setAll(shared, this::newShared);
  }

  private Page newShared(int variable) {
    int size =
        variable == SharedLayout.DYNAMIC
            ? grid.request.dynamicSharedBytes()
            : grid.program.shared().size(variable);
    grid.reserve(size);
    return new Page(Space.SHARED, SharedLayout.addressOf(variable), size);
  }

  /** Returns the coordinates of the nth point of a box, where x varies fastest. */
  public static Dim3 coordinates(long nth, Dim3 box) {
    long row = nth / box.x();
    return new Dim3((int) (nth % box.x()), (int) (row % box.y()), (int) (row / box.y()));
  }

  public void start(long number) {
    this.number = number;
    index = coordinates(number, grid.request.grid());
    liveWarps = warpCount;
    for (int variable = 0; variable < shared.length; variable++) {
      Page page = shared[variable];
      boolean isSystems = variable == SharedLayout.RESERVED;
      page.fill(0, page.bytes.length, isSystems ? 0 : Page.POISON);
      page.defined.setRange(0, page.bytes.length, isSystems);
    }
  }

  /** Lands the copies that the barrier at a shared address tracks. */
  public void signalCopies(int barrier) {
    copies.forEach(ofWarp -> ofWarp.signal(barrier));
  }

  public long number() {
    return number;
  }

  public Dim3 index() {
    return index;
  }

  public int liveWarps() {
    return liveWarps;
  }

  void onWarpEnded() {
    liveWarps--;
  }
}

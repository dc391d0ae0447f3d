package dev.warpjar.backend.fake.machine;

import dev.warpjar.backend.fake.code.SharedLayout;
import dev.warpjar.backend.fake.decode.Lanes;
import dev.warpjar.backend.fake.memory.Page;
import dev.warpjar.backend.fake.memory.Space;
import dev.warpjar.model.Dim3;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A resident block's place and shared memory. One host thread at a time works on it. */
public final class Block {
  public final Grid grid;
  public final int warpCount;

  /** A page for each variable of the {@link SharedLayout}. */
  public final Page[] shared;

  /** Whether a warp waits for a change in memory, which another block may have to make. */
  public boolean waits;

  /** Whether a warp has polled what a block of another cluster may have to change. */
  public boolean pollsOutside;

  /** Whether some warps have got on, though others may wait. */
  public boolean advances;

  /** The blocks of its cluster, by rank. */
  public final Block[] cluster;

  public final int rank;
  public final ArrivingCopies arriving = new ArrivingCopies();

  /** Those of each warp. */
  final List<PendingCopies> copies = new ArrayList<>();

  private long number;
  private Dim3 index = Dim3.of(0);
  private int liveWarps;

  /** Takes its place in a cluster. */
  public Block(Grid grid, Block[] cluster, int rank) {
    this.cluster = cluster;
    this.rank = rank;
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
    return new Page(Space.SHARED, grid.program.shared().addressOf(variable), size);
  }

  /** Returns the coordinates of the nth point of a box, where x varies fastest. */
  public static Dim3 coordinates(long nth, Dim3 box) {
    long row = nth / box.x();
    return new Dim3((int) (nth % box.x()), (int) (row % box.y()), (int) (row / box.y()));
  }

  /** Starts as its rank's block of the nth cluster. */
  public void start(long nth) {
    Dim3 blocks = grid.request.grid();
    if (cluster.length == 1) {
      number = nth;
    } else {
      Dim3 size = grid.request.cluster();
      Dim3 outer = coordinates(nth, grid.request.clusters());
      Dim3 inner = coordinates(rank, size);
      long row =
          ((long) outer.z() * size.z() + inner.z()) * blocks.y()
              + (long) outer.y() * size.y()
              + inner.y();
      number = row * blocks.x() + (long) outer.x() * size.x() + inner.x();
    }
    index = coordinates(number, blocks);
    arriving.clear();
    liveWarps = warpCount;
    for (int variable = 0; variable < shared.length; variable++) {
      Page page = shared[variable];
      boolean isSystems = variable == SharedLayout.RESERVED;
      page.fill(0, page.bytes.length, isSystems ? 0 : Page.POISON);
      page.defined.setRange(0, page.bytes.length, isSystems);
    }
  }

  /** Returns the block of the cluster that a shared address lies in, or null. */
  public @Nullable Block ownerOf(long address) {
    long named =
        SharedLayout.variableAt(address) < shared.length ? -1 : SharedLayout.rankAt(address);
    return named < 0 ? this : named < cluster.length ? cluster[(int) named] : null;
  }

  /** Returns the address by which this block reaches a shared place in the block of a rank. */
  public long addressIn(int peer, long address) {
    return peer == rank ? SharedLayout.local(address) : SharedLayout.inPeer(address, peer);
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

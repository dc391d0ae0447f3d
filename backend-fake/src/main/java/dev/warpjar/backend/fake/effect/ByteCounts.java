package dev.warpjar.backend.fake.effect;

import dev.warpjar.backend.fake.code.SharedLayout;
import dev.warpjar.backend.fake.machine.ArrivingCopies;
import dev.warpjar.backend.fake.machine.Block;
import dev.warpjar.backend.fake.machine.Fault;
import dev.warpjar.backend.fake.machine.Places;
import dev.warpjar.backend.fake.machine.Threads;
import dev.warpjar.backend.fake.memory.Page;
import dev.warpjar.backend.fake.memory.Space;
import dev.warpjar.fake.Finding.Kind;
import java.util.List;

/**
 * One lane's dealings with the bytes that an {@code mbarrier} counts. A wrong count hangs a GPU, or
 * lets threads on too soon.
 */
record ByteCounts(Threads warp, int lane, Block owner, Page page, int offset) {
  private static final String REMEDY =
      ". Make expect_tx count exactly the bytes of the phase's copies, whole tiles at an edge too";

  static ByteCounts at(Threads warp, int lane, Page page, int offset) {
    Block owner = warp.block;
    for (Block peer : warp.block.cluster) {
      owner =
          page.space == Space.SHARED
                  && peer.shared[(int) SharedLayout.variableAt(page.base)] == page
              ? peer
              : owner;
    }
    return new ByteCounts(warp, lane, owner, page, offset);
  }

  private long address() {
    return page.base + offset;
  }

  /** Writes the state after an arrival, or after a change to the bytes. */
  void change(BarrierState before, BarrierState after) {
    if (after.transactions() > before.transactions()) {
      owner.arriving.onExpectation(address(), warp.position());
    }
    if (after.pending() == 0 && after.transactions() < 0) {
      throw surplus(-after.transactions(), warp.position());
    }
    page.put(offset, Long.BYTES, after.bits());
    if (after.phase() != before.phase()) {
      List<ArrivingCopies.Copy> uncounted = owner.arriving.take(address());
      if (!uncounted.isEmpty()) {
        throw surplus(bytesOf(uncounted), uncounted.getLast().position());
      }
      owner.arriving.onPhaseEnd(address());
      warp.block.advances = true;
      warp.observer().onPhaseEnd(page, offset);
    }
  }

  /** Lands the copies if the phase lacks nothing else. */
  void onPoll() {
    BarrierState state = BarrierState.of(page.get(offset, Long.BYTES));
    if (state.pending() != 0 || state.transactions() <= 0) {
      return;
    }
    List<ArrivingCopies.Copy> copies = owner.arriving.take(address());
    int lacking = state.transactions() - bytesOf(copies);
    if (lacking < 0) {
      throw surplus(-lacking, copies.getLast().position());
    }
    copies.forEach(copy -> copy.landing().run());
    change(state, state.after(0, 0, -bytesOf(copies)));
    if (lacking > 0) {
      owner.arriving.onShortfall(
          address(),
          () ->
              warp.message(
                  Kind.WRONG_BYTE_COUNT,
                  lane,
                  "waits at %s for %d bytes more than its copies bring%s"
                          .formatted(barrier(), lacking, expectation())
                      + REMEDY));
    }
  }

  private static int bytesOf(List<ArrivingCopies.Copy> copies) {
    return copies.stream().mapToInt(ArrivingCopies.Copy::bytes).sum();
  }

  private Fault surplus(int bytes, int copy) {
    return warp.fault(
        Kind.WRONG_BYTE_COUNT,
        lane,
        "finds that %s brings %s %d bytes more than it expects%s"
                .formatted(warp.block.grid.describe(copy), barrier(), bytes, expectation())
            + REMEDY);
  }

  private String barrier() {
    return "the mbarrier at "
        + Places.address(warp, lane, Space.SHARED, warp.block.addressIn(owner.rank, address()));
  }

  private String expectation() {
    int position = owner.arriving.expecter(address());
    return position < 0 ? "" : ", by the count of " + warp.block.grid.describe(position);
  }
}

package dev.warpjar.backend.fake.effect;

import dev.warpjar.backend.fake.code.Access.Mode;
import dev.warpjar.backend.fake.machine.ArrivingCopies;
import dev.warpjar.backend.fake.machine.AsyncPort;
import dev.warpjar.backend.fake.machine.Warp;
import dev.warpjar.backend.fake.memory.Space;
import dev.warpjar.fake.Finding.Kind;
import java.util.ArrayList;
import java.util.List;

/** One lane's copy to the shared memory of one block, whose {@code mbarrier} counts it. */
final class Delivery {
  private final Warp warp;
  private final int lane;
  private final AsyncPort.Place barrier;
  private final Combination combination;
  private final List<Runnable> landings = new ArrayList<>();
  private int bytes;

  /** Starts it. What the lane reads from now on, it reads for this copy. */
  Delivery(Warp warp, int lane, long barrierAddress, Combination combination) {
    this.warp = warp;
    this.lane = lane;
    this.combination = combination;
    warp.memory.requireAligned(Space.SHARED, barrierAddress, lane, Long.BYTES);
    barrier = warp.async.locate(lane, Mode.UPDATE, barrierAddress, Long.BYTES);
    warp.observer().async().onCountedCopy(lane, barrier.page(), barrier.offset());
  }

  /** Adds a range of an array, which must not change any more. */
  void add(long destination, byte[] data, int index, int length) {
    if (!barrier.owner().equals(warp.async.locate(lane, Mode.WRITE, destination, length).owner())) {
      throw warp.fault(
          Kind.ILLEGAL_INSTRUCTION,
          lane,
          "writes to one block and signals an mbarrier of another. Map both addresses to one rank");
    }
    warp.async.access(
        lane,
        combination.mode(),
        Space.SHARED,
        destination,
        length,
        combination.unit(),
        (page, offset, piece, _) ->
            landings.add(() -> combination.apply(page, offset, data, index, piece)));
    bytes += length;
  }

  void send() {
    barrier
        .owner()
        .arriving
        .add(
            barrier.page().base + barrier.offset(),
            new ArrivingCopies.Copy(bytes, warp.position(), () -> landings.forEach(Runnable::run)));
  }
}

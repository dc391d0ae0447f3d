package dev.warpjar.backend.fake.machine;

import dev.warpjar.backend.fake.code.Access.Mode;
import dev.warpjar.backend.fake.code.Ordering;
import dev.warpjar.backend.fake.code.Step;
import dev.warpjar.backend.fake.memory.Page;

/**
 * Hears what one warp does. It is all that the machine knows of those who watch it. An observer
 * leaves registers and memory as it found them.
 */
public interface Observer {
  Observer NONE = new Observer() {};

  /** The warp starts on a block. The block's warps start in order, before any of them runs. */
  default void onStart() {}

  /** A step is about to run for some of the active lanes. Only followed warps tell of this. */
  default void beforeStep(Step step, int active, int lanes) {}

  /** A call or a return has given some lanes of a slot a new value. */
  default void onSet(int slot, int lanes) {}

  /** An access has been made. The monitor of a global page is held. */
  default void onAccess(Ordering ordering, Mode mode, Page page, Located at, Payload payload) {}

  /**
   * All lanes are about to read shared memory at a pattern's addresses plus a bias. Returns false
   * to hear of it as an access instead.
   */
  default boolean onSharedRead(AddressPattern pattern, int bias, int bytes) {
    return true;
  }

  /** An asynchronous copy to shared memory, from each lane's source, starts or lands. */
  default void onCopy(Page page, Located at, long[] sources, CopyStage stage) {}

  default void onFence(Ordering ordering, int lanes) {}

  /**
   * A group has met at a collective, which is about to complete for some of its lanes.
   *
   * <p>A warp that is not followed tells of this only if lanes are absent.
   *
   * @param values what each lane has left
   * @param completion writes the lanes' results, from the values and the registers
   */
  default void onMeeting(int lanes, int group, long[] values, Runnable completion) {}

  /** Some lanes have met at a {@code bar.warp.sync}. */
  default void onWarpSync(int lanes) {}

  /** The warp has arrived at a block's barrier, and does not wait. */
  default void onArrival(int barrier) {}

  /** The warp has completed a block's barrier, at which a mask of warps waits. */
  default void onBarrier(int barrier, int waitingWarps) {}

  /** The access under way ends a phase of the {@code mbarrier} at an offset. */
  default void onPhaseEnd(Page page, int offset) {}

  /** A lane has seen that a phase of the {@code mbarrier} at an offset has ended. */
  default void onPhaseSeen(Page page, int offset, int lane) {}

  /** The warp's last thread has exited. */
  default void onEnd() {}

  /** Some lanes have arrived at the cluster's barrier. */
  default void onClusterArrival(int lanes, boolean releases) {}

  /** The warp has completed a phase of the cluster's barrier. */
  default void onClusterPhaseEnd() {}

  /** Some lanes have seen the phase of the cluster's barrier end. */
  default void onClusterWait(int lanes) {}

  /** Some lanes have waited for the kernel that this launch overlaps. */
  default void onDependencyWait(int lanes) {}

  /** The block lets the next kernel start. */
  default void onDependentsLaunched() {}

  /** Returns the part of this observer that hears of asynchronous operations. */
  default AsyncObserver async() {
    return AsyncObserver.NONE;
  }
}

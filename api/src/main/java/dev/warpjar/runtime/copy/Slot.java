package dev.warpjar.runtime.copy;

import dev.warpjar.runtime.memory.PinnedRange;
import dev.warpjar.runtime.stream.Fence;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;

/** Pinned memory for one small copy, which may outlast the call that took it. */
final class Slot {
  final PinnedRange memory;

  private final SlotRack rack;
  private final AtomicReference<@Nullable Tenant> tenant = new AtomicReference<>();

  /** A copy that no thread attends to. */
  interface Tenant {
    /** Vacates the slot if the copy is known to have ended, without asking the driver. */
    void leaveIfDone();

    /** Has the copy sent, if it is still staged. */
    default void send() {}

    /** Ends the copy and vacates the slot, unless that means waiting for a kernel. */
    void leaveSoon();
  }

  Slot(SlotRack rack, PinnedRange memory) {
    this.rack = rack;
    this.memory = memory;
  }

  @Nullable Tenant tenant() {
    return tenant.get();
  }

  /** Hands the slot from the thread that took it to a copy. */
  void letTo(Tenant copy) {
    tenant.set(copy);
  }

  /** Does nothing the second time. */
  void vacate(Tenant copy) {
    if (tenant.compareAndSet(copy, null)) {
      giveBack();
    }
  }

  /** For the thread that took the slot, when the device has no use for it. */
  void giveBack() {
    rack.giveBack(this);
  }

  /** As {@link #giveBack}, once a copy has ended whose wait was given up. */
  void giveBackAfter(Fence copied) {
    letTo(
        new Tenant() {
          @Override
          public void leaveIfDone() {
            if (copied.isKnownReached()) {
              vacate(this);
            }
          }

          @Override
          public void leaveSoon() {
            copied.queue().poll();
            leaveIfDone();
          }
        });
  }
}

package dev.warpjar.runtime.copy;

import dev.warpjar.runtime.context.SpinningLock;
import dev.warpjar.runtime.memory.PinnedRange;
import dev.warpjar.runtime.stream.Streams;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** The slots of one size. It grows slab by slab up to a limit, which bounds pending uploads. */
final class SlotRack {
  /** With this many large slots taken, look for one that is done: it is still in a cache. */
  private static final int MOST_LARGE_IN_TURN = 2;

  final long slotBytes;

  private final Streams streams;
  private final LazyQueue aside;
  private final int slotsPerSlab;
  private final int mostSlots;
  private final List<Slot> all = new CopyOnWriteArrayList<>();
  private final Object growth = new Object();

  // The lock guards the stack. Its top is the slot that is likeliest to be in a cache.
  private final SpinningLock lock = new SpinningLock();
  private final Deque<Slot> free = new ArrayDeque<>();

  SlotRack(Streams streams, LazyQueue aside, long slotBytes, int slotsPerSlab, int mostSlots) {
    this.streams = streams;
    this.aside = aside;
    this.slotBytes = slotBytes;
    this.slotsPerSlab = slotsPerSlab;
    this.mostSlots = mostSlots;
  }

  /** Returns null if every slot is taken by a copy that waits for a kernel. */
  @Nullable Slot tryTake() {
    Slot slot = slotBytes > SmallCopies.LARGEST_DEFERRED_BYTES && isInDemand() ? null : takeFree();
    if (slot == null) {
      aside.poll();
      forEachTenant(Slot.Tenant::leaveIfDone);
      slot = takeOrGrow();
    }
    if (slot == null) {
      sendStaged();
      forEachTenant(Slot.Tenant::leaveSoon);
      slot = takeFree();
    }
    return slot;
  }

  private boolean isInDemand() {
    lock.lock();
    boolean inDemand = all.size() - free.size() >= MOST_LARGE_IN_TURN;
    lock.unlock();
    return inDemand;
  }

  private @Nullable Slot takeFree() {
    lock.lock();
    Slot slot = free.pollFirst();
    lock.unlock();
    return slot;
  }

  private @Nullable Slot takeOrGrow() {
    synchronized (growth) {
      Slot slot = takeFree();
      if (slot != null || all.size() >= mostSlots) {
        return slot;
      }
      PinnedRange slab = PinnedRange.allocate(streams, slotBytes * slotsPerSlab, false);
      List<Slot> made = new ArrayList<>();
      for (int i = 0; i < slotsPerSlab; i++) {
        made.add(new Slot(this, slab.slice(i * slotBytes, slotBytes)));
      }
      all.addAll(made);
      made.subList(1, slotsPerSlab).forEach(this::giveBack);
      return made.getFirst();
    }
  }

  void giveBack(Slot slot) {
    lock.lock();
    try {
      free.addFirst(slot);
    } finally {
      lock.unlock();
    }
  }

  void sendStaged() {
    forEachTenant(Slot.Tenant::send);
  }

  private void forEachTenant(Consumer<Slot.Tenant> action) {
    for (Slot slot : all) {
      Slot.Tenant tenant = slot.tenant();
      if (tenant != null) {
        action.accept(tenant);
      }
    }
  }
}

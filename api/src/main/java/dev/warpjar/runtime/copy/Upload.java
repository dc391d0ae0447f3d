package dev.warpjar.runtime.copy;

import dev.warpjar.model.DriverException;
import dev.warpjar.runtime.context.Context;
import dev.warpjar.runtime.context.Events;
import dev.warpjar.runtime.context.Timing;
import dev.warpjar.runtime.memory.PendingWrite;
import dev.warpjar.runtime.memory.PinnedRange;
import dev.warpjar.runtime.memory.Region;
import dev.warpjar.runtime.stream.Fence;
import dev.warpjar.runtime.stream.Prerequisite;
import dev.warpjar.runtime.stream.WorkQueue;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A small upload whose bytes are staged in a slot. The first operation that uses the array sends it
 * ahead of itself, on its own stream if that is clear. Behind other work it could hold up a second
 * stream that needs the array, so then it goes aside: on a stream that takes nothing but uploads.
 */
final class Upload implements PendingWrite, Slot.Tenant {
  private final WorkQueue aside;
  private final Slot slot;
  private final long address;
  private final long bytes;

  /** Null while it is staged. Set under this object's monitor, within an operation. */
  private volatile @Nullable Fence arrival;

  /** An operation that waits on the device for an upload that went aside. */
  private volatile @Nullable Fence follower;

  /** It has arrived, or nobody wants it any more. */
  private volatile boolean over;

  Upload(WorkQueue aside, Slot slot, Region destination) {
    this.aside = aside;
    this.slot = slot;
    this.address = destination.address();
    this.bytes = destination.bytes();
  }

  private boolean isStaged() {
    return arrival == null && !over;
  }

  /** Tells whether whatever goes aside from now on follows this. */
  boolean wentAside() {
    Fence sent = arrival;
    return sent != null && sent.queue() == aside;
  }

  /** Queues the copy if it is still staged, within the operation begun on the fence's stream. */
  synchronized void sendUntil(Fence end) {
    if (isStaged()) {
      Context context = aside.context;
      PinnedRange staged = slot.memory;
      Timing timing = context.meter.start(end.queue().handle(), false);
      context.driver.copyToDevice(
          context.handle, end.queue().handle(), address, staged.whole(), staged.offset(), bytes);
      arrival = end;
      context.meter.onCopy(timing, Events.Direction.TO_DEVICE, bytes);
    }
  }

  @Override
  public void send() {
    if (isStaged() && aside.tryBeginOwnWork()) {
      try {
        sendUntil(new Fence(aside, aside.position()));
      } catch (DriverException e) {
        throw aside.context.explain(e);
      } finally {
        aside.end();
      }
    }
  }

  @Override
  public void meetAll(List<Prerequisite> all, WorkQueue queue) {
    boolean anyStaged = false;
    for (Prerequisite each : all) {
      anyStaged |= ((Upload) each).isStaged();
    }
    if (anyStaged && queue.isClear()) {
      Fence end = queue.afterPrerequisites();
      for (Prerequisite each : all) {
        ((Upload) each).sendUntil(end);
      }
      queue.markPrerequisites();
    }
    for (Prerequisite each : all) {
      Upload upload = (Upload) each;
      if (!upload.precedes(queue) && (upload.isStaged() || upload.wentAside())) {
        followAside(all, queue);
      }
    }
    for (Prerequisite each : all) {
      if (!((Upload) each).precedes(queue)) {
        ((Upload) each).await(); // Another stream has just sent it.
      }
    }
  }

  /** Tells whether a stream's next work comes after the arrival. */
  private boolean precedes(WorkQueue queue) {
    Fence sent = arrival;
    Fence waiting = follower;
    return (sent != null && sent.queue() == queue)
        || (waiting != null && waiting.queue() == queue)
        || hasArrived();
  }

  private void followAside(List<Prerequisite> all, WorkQueue queue) {
    Context context = aside.context;
    long event = queue.orderingEvent();
    List<Upload> covered = new ArrayList<>(all.size());
    aside.begin();
    try {
      Fence end = new Fence(aside, aside.position());
      for (Prerequisite each : all) {
        Upload upload = (Upload) each;
        upload.sendUntil(end);
        if (upload.wentAside()) {
          covered.add(upload);
        }
      }
      context.driver.recordEvent(context.handle, aside.handle(), event);
    } finally {
      aside.end();
    }
    context.driver.waitForEvent(context.handle, queue.handle(), event);
    Fence waiting = new Fence(queue, queue.position());
    for (Upload upload : covered) {
      upload.follower = waiting;
    }
  }

  @Override
  public boolean hasArrived() {
    if (!over && (isKnownReached(arrival) || isKnownReached(follower))) {
      finish();
    }
    return over;
  }

  private static boolean isKnownReached(@Nullable Fence fence) {
    return fence != null && fence.isKnownReached();
  }

  private void finish() {
    over = true;
    slot.vacate(this);
  }

  @Override
  public void await() {
    send();
    Fence sent = arrival;
    if (sent != null && !hasArrived()) {
      sent.awaitUninterruptibly();
      finish();
    }
  }

  @Override
  public @Nullable Fence abandon(boolean wanted) {
    if (wanted) {
      aside.context.quietly(this::send);
    }
    synchronized (this) {
      if (isStaged()) {
        finish();
      }
    }
    return !hasArrived() && wentAside() && follower == null ? arrival : null;
  }

  @Override
  public void leaveIfDone() {
    boolean _ = hasArrived();
  }

  @Override
  public void leaveSoon() {
    await();
  }
}

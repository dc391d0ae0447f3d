package dev.warpjar.megakernel;

import static java.lang.foreign.ValueLayout.JAVA_INT;

import dev.warpjar.Device;
import dev.warpjar.DeviceStream;
import dev.warpjar.model.DeviceOutOfMemoryException;
import dev.warpjar.runtime.Queues;
import dev.warpjar.runtime.memory.KeptMemory;
import dev.warpjar.runtime.memory.PinnedRange;
import dev.warpjar.runtime.memory.Region;
import dev.warpjar.runtime.stream.WorkQueue;
import java.lang.foreign.MemorySegment;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import org.jspecify.annotations.Nullable;

/**
 * What makes a fused run a single launch. Two control blocks take turns, and each run clears the
 * next one's. The kernel writes how it ended straight into pinned memory.
 */
final class Mailbox {
  private static final long CONTROL_BYTES = 128;

  /** An open device's mailboxes that no run has. They serve all its megakernels. */
  private static final Map<Device, Queue<Mailbox>> IDLE = new ConcurrentHashMap<>();

  private final Queue<Mailbox> home;
  private final Region controls;
  private final Region report;
  private final MemorySegment reported;
  private int turn;

  private Mailbox(Queue<Mailbox> home, WorkQueue queue) {
    this.home = home;
    PinnedRange pinned = PinnedRange.allocate(queue.streams, CONTROL_BYTES, false);
    this.report = pinned.mapped();
    this.reported = pinned.segment();
    this.controls = KeptMemory.allocate(queue.streams, 2 * CONTROL_BYTES);
    controls.fill(queue, 0, Integer.BYTES);
  }

  /** Takes one for a run on a stream. Returns null if the device has no memory for it. */
  static @Nullable Mailbox take(DeviceStream stream) {
    Queue<Mailbox> idle = idleOf(stream.device());
    Mailbox mailbox = idle.poll();
    try {
      return mailbox != null ? mailbox : new Mailbox(idle, Queues.of(stream));
    } catch (DeviceOutOfMemoryException e) {
      return null; // A pool may still have room for the slower way.
    }
  }

  private static Queue<Mailbox> idleOf(Device device) {
    Queue<Mailbox> idle = IDLE.get(device);
    return idle != null
        ? idle
        : IDLE.computeIfAbsent(
            device,
            _ -> {
              var _ = device.defaultStream().onDestroy(() -> IDLE.remove(device));
              return new ConcurrentLinkedQueue<>();
            });
  }

  long control() {
    return controls.address() + turn * CONTROL_BYTES;
  }

  long nextControl() {
    return controls.address() + (1 - turn) * CONTROL_BYTES;
  }

  long report() {
    return report.address();
  }

  /** Reads how the run ended, once it has, and leaves the mailbox to the next run. */
  Rounds.Status finish() {
    Rounds.Status status =
        new Rounds.Status(reported.get(JAVA_INT, 0), reported.get(JAVA_INT, Integer.BYTES) != 0);
    turn = 1 - turn;
    home.add(this);
    return status;
  }

  /** Frees the memory behind a run whose end was not seen, or leaves that to the device. */
  void discard(DeviceStream stream) {
    WorkQueue queue = Queues.of(stream);
    if (queue.tryBeginOwnWork()) {
      controls.owner.markUse(queue);
      report.owner.markUse(queue);
      queue.end();
      controls.owner.close();
      report.owner.close();
    }
  }
}

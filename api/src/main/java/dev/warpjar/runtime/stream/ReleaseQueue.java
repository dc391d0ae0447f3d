package dev.warpjar.runtime.stream;

import dev.warpjar.runtime.context.Resource;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.SequencedMap;
import java.util.function.Predicate;

/** Closed resources that wait for queued work, in each stream's order. */
final class ReleaseQueue {
  private final SequencedMap<WorkQueue, Deque<Wait>> byStream = new LinkedHashMap<>();
  private volatile boolean empty = true;

  private record Wait(long position, Waiter waiter) {}

  private static final class Waiter {
    final Resource resource;
    int fencesLeft;

    Waiter(Resource resource) {
      this.resource = resource;
    }
  }

  boolean isEmpty() {
    return empty;
  }

  /** Keeps a resource until its fences are reached. Returns false if they all are. */
  boolean tryAdd(Resource resource, List<Fence> fences) {
    if (fences.isEmpty()) {
      return false;
    }
    Waiter waiter = new Waiter(resource);
    synchronized (this) {
      for (Fence fence : fences) {
        if (!fence.isKnownReached()) {
          fence.queue().progress.wantMarker();
          Deque<Wait> waits = byStream.computeIfAbsent(fence.queue(), _ -> new ArrayDeque<>());
          // A resource with a later use may have been closed first.
          long last = waits.isEmpty() ? 0 : waits.getLast().position();
          waits.add(new Wait(Math.max(fence.position(), last), waiter));
          waiter.fencesLeft++;
          empty = false;
        }
      }
      return waiter.fencesLeft > 0;
    }
  }

  /** Returns the streams that were asked for longest ago. */
  synchronized List<WorkQueue> nextStreams(int most) {
    List<WorkQueue> queues = new ArrayList<>();
    for (int left = Math.min(most, byStream.size()); left > 0; left--) {
      Map.Entry<WorkQueue, Deque<Wait>> first = byStream.pollFirstEntry();
      byStream.put(first.getKey(), first.getValue());
      queues.add(first.getKey());
    }
    return queues;
  }

  /** Returns what the resources of some kind wait for. */
  synchronized List<Fence> fencesOf(Predicate<Resource> kind) {
    List<Fence> fences = new ArrayList<>();
    byStream.forEach(
        (queue, waits) ->
            waits.reversed().stream()
                .filter(wait -> kind.test(wait.waiter().resource))
                .findFirst()
                .ifPresent(last -> fences.add(new Fence(queue, last.position()))));
    return fences;
  }

  /** Returns the resources for which this stream's progress ends the last wait. */
  synchronized List<Resource> takeReached(WorkQueue queue) {
    List<Resource> free = new ArrayList<>();
    Deque<Wait> waits = byStream.get(queue);
    if (waits == null) {
      return free;
    }
    while (!waits.isEmpty() && waits.getFirst().position() <= queue.reached()) {
      Waiter waiter = waits.removeFirst().waiter();
      if (--waiter.fencesLeft == 0) {
        free.add(waiter.resource);
      }
    }
    if (waits.isEmpty()) {
      byStream.remove(queue);
      empty = byStream.isEmpty();
    }
    return free;
  }
}

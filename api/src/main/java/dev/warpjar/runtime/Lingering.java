package dev.warpjar.runtime;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.SequencedMap;
import java.util.function.Predicate;

/**
 * Closed resources that wait for queued work. A stream's waits end in order, so each has a line.
 */
final class Lingering {
  private final SequencedMap<WorkQueue, Deque<Wait>> lines = new LinkedHashMap<>();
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
        if (fence.queue().reached() < fence.position()) {
          Deque<Wait> line = lines.computeIfAbsent(fence.queue(), _ -> new ArrayDeque<>());
          // A thread that took a later fence may have got here first.
          long last = line.isEmpty() ? 0 : line.getLast().position();
          line.add(new Wait(Math.max(fence.position(), last), waiter));
          waiter.fencesLeft++;
          empty = false;
        }
      }
      return waiter.fencesLeft > 0;
    }
  }

  /** Returns the end of the lines that were asked for longest ago. */
  synchronized List<Fence> nextFences(int most) {
    List<Fence> fences = new ArrayList<>();
    for (int left = Math.min(most, lines.size()); left > 0; left--) {
      Map.Entry<WorkQueue, Deque<Wait>> line = lines.pollFirstEntry();
      lines.put(line.getKey(), line.getValue());
      fences.add(new Fence(line.getKey(), line.getValue().getLast().position()));
    }
    return fences;
  }

  /** Returns what the resources of some kind wait for. */
  synchronized List<Fence> fencesOf(Predicate<Resource> kind) {
    List<Fence> fences = new ArrayList<>();
    lines.forEach(
        (queue, line) ->
            line.reversed().stream()
                .filter(wait -> kind.test(wait.waiter().resource))
                .findFirst()
                .ifPresent(last -> fences.add(new Fence(queue, last.position()))));
    return fences;
  }

  /** Returns the resources for which this stream's progress ends the last wait. */
  synchronized List<Resource> takeReached(WorkQueue queue) {
    List<Resource> free = new ArrayList<>();
    Deque<Wait> line = lines.get(queue);
    if (line == null) {
      return free;
    }
    while (!line.isEmpty() && line.getFirst().position() <= queue.reached()) {
      Waiter waiter = line.removeFirst().waiter();
      if (--waiter.fencesLeft == 0) {
        free.add(waiter.resource);
      }
    }
    if (line.isEmpty()) {
      lines.remove(queue);
      empty = lines.isEmpty();
    }
    return free;
  }
}

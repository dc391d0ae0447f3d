package dev.warpjar.runtime;

import dev.warpjar.model.OpenResource;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/**
 * What a device owns, from its creation to its destruction. Closing never waits: a resource that
 * queued work still uses lingers until a later call finds that work done.
 */
final class Resources {
  private final Context context;
  private final boolean tracksOrigins;
  private final AtomicLong serials = new AtomicLong();
  private final Map<Resource, Entry> open = new ConcurrentHashMap<>();

  // Guarded by itself. A queue's waits end in order, so a poll looks only at the head of each.
  private final Map<WorkQueue, Deque<Wait>> waits = new HashMap<>();

  private record Entry(long serial, @Nullable OpenResource description) {}

  private record Wait(long position, Lingering lingering) {}

  private static final class Lingering {
    final Resource resource;
    int fencesLeft;

    Lingering(Resource resource, int fences) {
      this.resource = resource;
      this.fencesLeft = fences;
    }
  }

  Resources(Context context, boolean tracksOrigins) {
    this.context = context;
    this.tracksOrigins = tracksOrigins;
  }

  /** Owns something that a user should close. Call it inside {@link Context#call}. */
  void add(Resource resource, String description, long bytes) {
    List<StackTraceElement> origin = tracksOrigins ? callersFrames() : List.of();
    open.put(
        resource,
        new Entry(serials.getAndIncrement(), new OpenResource(description, bytes, origin)));
  }

  /** Owns something that is no leak when left to the device. */
  void addUnlisted(Resource resource) {
    open.put(resource, new Entry(serials.getAndIncrement(), null));
  }

  List<OpenResource> describeOpen() {
    List<OpenResource> listed = new ArrayList<>();
    for (Entry entry :
        open.values().stream().sorted(Comparator.comparingLong(Entry::serial)).toList()) {
      if (entry.description() != null) {
        listed.add(entry.description());
      }
    }
    return List.copyOf(listed);
  }

  void close(Resource resource) {
    context.cleanUp(
        () -> {
          if (open.remove(resource) != null) {
            linger(resource, resource.retire());
          }
        });
    collect();
  }

  private void linger(Resource resource, List<Fence> fences) {
    if (fences.isEmpty()) {
      destroy(resource);
      return;
    }
    Lingering lingering = new Lingering(resource, fences.size());
    synchronized (waits) {
      for (Fence fence : fences) {
        Deque<Wait> line = waits.computeIfAbsent(fence.queue(), _ -> new ArrayDeque<>());
        // A thread that took a later fence may have got here first.
        long position = Math.max(fence.position(), line.isEmpty() ? 0 : line.getLast().position());
        line.add(new Wait(position, lingering));
      }
    }
  }

  /** Destroys the closed resources whose work has ended. */
  void collect() {
    context.cleanUp(
        () -> {
          for (Fence fence : lastFences()) {
            // Polled outside the monitor, since a stream's lock can be held for long.
            context.quietly(() -> fence.queue().poll(fence.position()));
            takeReached(fence.queue(), fence.queue().reached()).forEach(this::destroy);
          }
        });
  }

  /** Waits for every closed resource and destroys it. Returns false if there was none. */
  boolean reclaim() {
    List<Fence> fences = lastFences();
    fences.forEach(Fence::await);
    collect();
    return !fences.isEmpty();
  }

  /** Destroys everything, once no call is in flight and every stream has drained. */
  void destroyAll() {
    lastFences()
        .forEach(fence -> takeReached(fence.queue(), Long.MAX_VALUE).forEach(this::destroy));
    open.keySet().forEach(this::destroy);
    open.clear();
  }

  private List<Fence> lastFences() {
    List<Fence> fences = new ArrayList<>();
    synchronized (waits) {
      waits.forEach((queue, line) -> fences.add(new Fence(queue, line.getLast().position())));
    }
    return fences;
  }

  private List<Resource> takeReached(WorkQueue queue, long reached) {
    List<Resource> free = new ArrayList<>();
    synchronized (waits) {
      Deque<Wait> line = waits.get(queue);
      while (line != null && !line.isEmpty() && line.getFirst().position() <= reached) {
        Lingering lingering = line.removeFirst().lingering();
        if (--lingering.fencesLeft == 0) {
          free.add(lingering.resource);
        }
      }
      if (line != null && line.isEmpty()) {
        waits.remove(queue);
      }
    }
    return free;
  }

  private void destroy(Resource resource) {
    context.quietly(resource::destroy);
  }

  private static List<StackTraceElement> callersFrames() {
    return StackWalker.getInstance()
        .walk(
            frames ->
                frames
                    .dropWhile(frame -> isWarpjars(frame.getClassName()))
                    .map(StackWalker.StackFrame::toStackTraceElement)
                    .toList());
  }

  private static boolean isWarpjars(String className) {
    return className.startsWith("dev.warpjar.runtime.")
        || className.equals("dev.warpjar.Device")
        || className.equals("dev.warpjar.DeviceStream");
  }
}

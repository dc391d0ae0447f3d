package dev.warpjar.runtime;

import dev.warpjar.model.DriverException;
import dev.warpjar.model.OpenResource;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * What a device owns, from its creation to its destruction. Closing never waits: a resource that
 * queued work still uses lingers until a later call finds that work done.
 */
final class Resources {
  // More streams than a call adds to the lingering, and few enough to cost it little.
  private static final int POLLS_PER_CALL = 2;

  private final Context context;
  private final boolean tracksOrigins;
  private final Lingering lingering = new Lingering();
  private @Nullable Resource newest;

  Resources(Context context, boolean tracksOrigins) {
    this.context = context;
    this.tracksOrigins = tracksOrigins;
  }

  /** Takes over a new resource. Call it inside {@link Context#call} or under a stream's lock. */
  <R extends Resource> R add(R resource) {
    if (tracksOrigins) {
      resource.origin = LeakReport.callersFrames();
    }
    synchronized (this) {
      resource.older = newest;
      if (newest != null) {
        newest.newer = resource;
      }
      newest = resource;
    }
    return resource;
  }

  private synchronized void remove(Resource resource) {
    if (resource.older != null) {
      resource.older.newer = resource.newer;
    }
    if (resource.newer != null) {
      resource.newer.older = resource.older;
    } else {
      newest = resource.older;
    }
    resource.older = null;
    resource.newer = null;
  }

  /** Lists all that is not yet destroyed. */
  private synchronized List<Resource> newestFirst() {
    List<Resource> all = new ArrayList<>();
    for (Resource each = newest; each != null; each = each.older) {
      all.add(each);
    }
    return all;
  }

  List<OpenResource> describeOpen() {
    List<OpenResource> listed = new ArrayList<>();
    for (Resource resource : newestFirst().reversed()) {
      String description = resource.description();
      if (description != null && !resource.usage.isRetired()) {
        listed.add(new OpenResource(description, resource.deviceBytes(), resource.origin));
      }
    }
    return List.copyOf(listed);
  }

  /** Destroys a closed resource that nothing holds, now or behind the work that uses it. */
  void dispose(Resource resource) {
    if (!context.tryEnter()) {
      return; // The device is closing, and destroys it.
    }
    try {
      if (resource.tryDestroyInOrder()) {
        remove(resource);
      } else if (!lingering.tryAdd(resource, resource.unfinished())) {
        destroy(resource);
      }
      collectSome();
    } finally {
      context.leave();
    }
  }

  /** Looks at a few streams in turn, and destroys the closed resources whose work has ended. */
  void collectSome() {
    if (!lingering.isEmpty() && !CleanUp.isUnderWay(context)) {
      collect(lingering.nextFences(POLLS_PER_CALL));
    }
  }

  /** As {@link #collectSome}, for every stream. */
  void collect() {
    collect(lingering.nextFences(Integer.MAX_VALUE));
  }

  private void collect(List<Fence> fences) {
    if (fences.isEmpty() || !context.tryEnter()) {
      return;
    }
    try {
      for (Fence fence : fences) {
        context.quietly(() -> fence.queue().tryPoll(fence.position()));
        List<Resource> reached = lingering.takeReached(fence.queue());
        if (!reached.isEmpty()) {
          CleanUp.run(context, () -> reached.forEach(this::destroy));
        }
      }
    } finally {
      context.leave();
    }
  }

  /** Waits for the lingering resources of some kind, and destroys them. */
  void reclaim(Predicate<Resource> kind) {
    List<Fence> fences = lingering.fencesOf(kind);
    fences.forEach(Fence::await);
    collect(fences);
  }

  /** Destroys everything, once no call is in flight and every stream has drained. */
  void destroyAll() {
    if (tracksOrigins) {
      LeakReport.log(context.caps, describeOpen());
    }
    newestFirst().forEach(this::destroy); // Each may need older ones, as an array needs its pool.
  }

  private void destroy(Resource resource) {
    try {
      resource.destroy();
    } catch (DriverException e) {
      context.noteFailedCleanUp(e);
    } finally {
      remove(resource);
    }
  }
}

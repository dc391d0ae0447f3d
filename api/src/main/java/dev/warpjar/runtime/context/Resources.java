package dev.warpjar.runtime.context;

import dev.warpjar.model.DriverException;
import dev.warpjar.model.OpenResource;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What a device owns, from its creation to its destruction. */
public final class Resources {
  private final Context context;
  private final boolean tracksOrigins;
  private final SpinningLock lock = new SpinningLock();
  private @Nullable Resource newest;

  Resources(Context context, boolean tracksOrigins) {
    this.context = context;
    this.tracksOrigins = tracksOrigins;
  }

  /** Takes over a new resource. Call it inside the context's gate. */
  public <R extends Resource> R add(R resource) {
    Resource added = resource;
    if (tracksOrigins) {
      added.origin = LeakReport.callersFrames();
    }
    lock.lock();
    added.older = newest;
    if (newest != null) {
      newest.newer = added;
    }
    newest = added;
    lock.unlock();
    return resource;
  }

  /** Drops a resource that has seen to its own destruction. */
  public void remove(Resource resource) {
    lock.lock();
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
    lock.unlock();
  }

  /** Lists all that is not yet destroyed. */
  private List<Resource> newestFirst() {
    List<Resource> all = new ArrayList<>();
    lock.lock();
    try {
      for (Resource each = newest; each != null; each = each.older) {
        all.add(each);
      }
    } finally {
      lock.unlock();
    }
    return all;
  }

  public List<OpenResource> describeOpen() {
    List<OpenResource> listed = new ArrayList<>();
    for (Resource resource : newestFirst().reversed()) {
      String description = resource.description();
      if (description != null && !resource.isClosedItself()) {
        listed.add(new OpenResource(description, resource.deviceBytes(), resource.origin));
      }
    }
    return List.copyOf(listed);
  }

  /** Destroys everything, once no call is in flight and every stream has drained. */
  void destroyAll() {
    if (tracksOrigins) {
      LeakReport.log(context.caps, describeOpen());
    }
    newestFirst().forEach(this::destroy); // Each may need older ones, as an array needs its pool.
  }

  /** Destroys a resource that no queued work uses. Call it inside the context's gate. */
  public void destroy(Resource resource) {
    try {
      resource.destroy();
    } catch (DriverException e) {
      context.noteFailedCleanUp(e);
    } finally {
      remove(resource);
    }
  }
}

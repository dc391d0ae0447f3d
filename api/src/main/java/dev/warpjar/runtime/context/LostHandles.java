package dev.warpjar.runtime.context;

import java.lang.ref.PhantomReference;
import java.lang.ref.ReferenceQueue;
import java.lang.ref.WeakReference;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/**
 * Finds the resources that nobody can close any more, since the collector has taken their handle.
 */
public final class LostHandles {
  private static final int MOST_WATCHED_AT_ONCE = 1000;

  private final Resources resources;
  private volatile WeakReference<Object> canary = new WeakReference<>(new Object());
  private int watchedAtOnce; // A race only changes how many are.
  private final ReferenceQueue<Object> collected = new ReferenceQueue<>();
  private final Set<List<StackTraceElement>> reportedOrigins = ConcurrentHashMap.newKeySet();

  /**
   * Only its resource refers to it, so closing needs no step here and costs the collector nothing.
   */
  static final class Watch extends PhantomReference<Object> {
    private final Resource resource;

    private Watch(Object handle, Resource resource, ReferenceQueue<Object> queue) {
      super(handle, queue);
      this.resource = resource;
    }
  }

  LostHandles(Resources resources) {
    this.resources = resources;
  }

  /**
   * Notes the one handle that can close a resource, and reports those found lost so far. A watch
   * would double what a short-lived array costs, so after the first few only those get one that
   * outlive a collection.
   */
  public void note(Object handle, Resource resource) {
    if (watchedAtOnce < MOST_WATCHED_AT_ONCE) {
      watchedAtOnce++;
      resource.handleOrWatch = new Watch(handle, resource, collected);
    } else {
      resource.handleOrWatch = handle;
      if (resource.swept) { // By another thread, since it was made.
        watch(resource);
      }
    }
    if (canary.refersTo(null)) {
      canary = new WeakReference<>(new Object());
      resources.forEachNewSinceLastTime(this::watch);
    }
    report();
  }

  private void watch(Resource resource) {
    Object handle = resource.handleOrWatch;
    if (handle != null && !(handle instanceof Watch)) {
      resource.handleOrWatch = new Watch(handle, resource, collected);
    }
  }

  static boolean isLost(Resource resource) {
    return resource.handleOrWatch instanceof Watch watch
        && watch.refersTo(null)
        && !resource.isClosedItself();
  }

  /** Warns once for each place of origin. Where origins are not tracked, that is once in all. */
  private void report() {
    for (var next = collected.poll(); next != null; next = collected.poll()) {
      Resource lost = ((Watch) next).resource;
      if (!lost.isClosedItself() && reportedOrigins.add(lost.origin)) {
        Log.warn(
            "An %s became unreachable while open, and keeps its memory until the device closes."
                    .formatted(lost.description())
                + " Close the array that was allocated, not only a slice or an as...() view of it,"
                + " or allocate it from a Scope. "
                + (lost.origin.isEmpty()
                    ? "Run with -Dwarpjar.trackOrigins=true to see where each was made."
                    : "It was made at " + lost.origin.getFirst() + "."));
      }
    }
  }
}

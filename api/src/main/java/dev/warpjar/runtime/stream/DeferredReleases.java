package dev.warpjar.runtime.stream;

import dev.warpjar.runtime.context.CleanUp;
import dev.warpjar.runtime.context.Context;
import dev.warpjar.runtime.context.Resource;
import java.util.List;
import java.util.function.Predicate;

/**
 * Closing never waits: a resource that queued work still uses is destroyed by a later call that
 * finds that work done.
 */
public final class DeferredReleases {
  // More streams than a call adds to those that are waited for, and few enough to cost it little.
  private static final int POLLS_PER_CALL = 2;

  private final Context context;
  private final ReleaseQueue waiting = new ReleaseQueue();

  DeferredReleases(Context context) {
    this.context = context;
  }

  /** Destroys a resource once its fences are reached. Call it inside the context's gate. */
  public void destroyAfter(List<Fence> fences, Resource resource) {
    if (!waiting.tryAdd(resource, fences)) {
      context.resources.destroy(resource);
    }
    collectSome();
  }

  /** Looks at a few streams in turn, and destroys the closed resources whose work has ended. */
  public void collectSome() {
    if (!waiting.isEmpty() && !CleanUp.isUnderWay(context)) {
      collect(waiting.nextStreams(POLLS_PER_CALL));
    }
  }

  /** As {@link #collectSome}, for every stream. */
  public void collect() {
    if (!waiting.isEmpty()) {
      collect(waiting.nextStreams(Integer.MAX_VALUE));
    }
  }

  private void collect(List<WorkQueue> queues) {
    if (!context.tryEnter()) {
      return;
    }
    try {
      for (WorkQueue queue : queues) {
        context.quietly(queue::poll);
        List<Resource> reached = waiting.takeReached(queue);
        if (!reached.isEmpty()) {
          CleanUp.run(context, () -> reached.forEach(context.resources::destroy));
        }
      }
    } finally {
      context.leave();
    }
  }

  /**
   * Waits for the closed resources of some kind, and destroys them. Returns false if none waits.
   */
  public boolean reclaim(Predicate<Resource> kind) {
    List<Fence> fences = waiting.fencesOf(kind);
    fences.forEach(Fence::await);
    collect(fences.stream().map(Fence::queue).toList());
    return !fences.isEmpty();
  }
}

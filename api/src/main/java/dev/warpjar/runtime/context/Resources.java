package dev.warpjar.runtime.context;

import dev.warpjar.model.DriverException;
import dev.warpjar.model.OpenResource;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.LongSummaryStatistics;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** What a device owns, from its creation to its destruction. */
public final class Resources {
  private static final int HOLDERS_SHOWN = 5;

  private static final int MANY = 200;
  private static final long HOLDERS_VALID_NANOS = 1_000_000_000;

  public final LostHandles lost = new LostHandles(this);

  private final Context context;
  private final boolean tracksOrigins;
  private final SpinningLock lock = new SpinningLock();
  private @Nullable Resource newest;

  /** A server that sheds load by a budget must not walk all its arrays at each refusal. */
  private volatile @Nullable Holders holdersOfMany;

  private record Holders(String text, long nanos) {}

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

  /** Gives the resources that no earlier call has given, under the lock. */
  void forEachNewSinceLastTime(Consumer<Resource> action) {
    lock.lock();
    try {
      for (Resource each = newest; each != null && !each.swept; each = each.older) {
        each.swept = true;
        action.accept(each);
      }
    } finally {
      lock.unlock();
    }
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

  /** Says what holds the most device memory, for an error that there is none left. */
  public String describeHolders() {
    Holders known = holdersOfMany;
    if (known != null && System.nanoTime() - known.nanos < HOLDERS_VALID_NANOS) {
      return known.text;
    }
    List<Resource> all = newestFirst();
    String text = describeHolders(all);
    holdersOfMany = all.size() < MANY ? null : new Holders(text, System.nanoTime());
    return text;
  }

  private static String describeHolders(List<Resource> all) {
    Map<String, LongSummaryStatistics> kinds =
        all.stream()
            .filter(resource -> resource.deviceBytes() > 0)
            .collect(
                Collectors.groupingBy(
                    Resources::kindOf,
                    TreeMap::new,
                    Collectors.summarizingLong(Resource::deviceBytes)));
    return kinds.entrySet().stream()
        .sorted(Comparator.comparingLong(kind -> -kind.getValue().getSum()))
        .limit(HOLDERS_SHOWN)
        .map(
            kind ->
                "\n  %d bytes in %d x %s"
                    .formatted(kind.getValue().getSum(), kind.getValue().getCount(), kind.getKey()))
        .collect(
            Collectors.joining(
                "", kinds.isEmpty() ? "" : " The most of the device's memory is held by:", ""));
  }

  private static String kindOf(Resource resource) {
    String state =
        LostHandles.isLost(resource)
            ? ", unreachable and never closed"
            : !resource.isClosedItself()
                ? ""
                : resource.holds() > 0
                    ? ", closed but kept by a graph or a stored pointer"
                    : ", closed but still in use";
    return resource.description()
        + (resource.origin.isEmpty() ? "" : ", made at " + resource.origin.getFirst())
        + state;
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

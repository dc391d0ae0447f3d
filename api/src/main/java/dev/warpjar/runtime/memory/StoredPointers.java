package dev.warpjar.runtime.memory;

import dev.warpjar.runtime.stream.Streams;
import dev.warpjar.runtime.stream.WorkQueue;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.BiConsumer;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Which of a device's memory points to which. A launch notes only its own arguments, whatever they
 * hold. It is the target that looks, when it is read or released, for the work on all memory that
 * leads to it.
 */
public final class StoredPointers {
  /** The holds that this thread has yet to release. Recursion would overflow on a long list. */
  private static final ThreadLocal<Deque<TrackedResource>> RELEASING = new ThreadLocal<>();

  private final TrackedResource nobody;

  // Guarded by this.
  private final NavigableMap<Long, Known> knownByAddress = new TreeMap<>();
  private boolean mayHaveCycles;

  /** The longest array that is stored of those that start at an address, and how many are. */
  private record Known(StoredPointer longest, int count) {
    Known plus(Known other) {
      boolean longer = other.longest.target().bytes() > longest.target().bytes();
      return new Known(longer ? other.longest : longest, count + other.count);
    }
  }

  public StoredPointers(Streams streams) {
    nobody =
        new TrackedResource(streams) {
          @Override
          protected void destroy() {}
        };
  }

  /** Returns an empty range at an address that is not known to be any array's. */
  public Region unknown(long address) {
    return new Region(nobody, address, 0);
  }

  /**
   * Notes that a range has been overwritten, or that a write to it has been queued.
   *
   * @param pointers those that it holds now, whose holds are taken over
   * @param recorded whether the write is only a part of a graph
   */
  public void replace(Region range, List<StoredPointer> pointers, boolean recorded) {
    if (pointers.isEmpty() && range.owner.links == null) {
      return;
    }
    if (!range.owner.tryHoldToStore()) {
      pointers.forEach(StoredPointer::drop);
      return;
    }
    List<TrackedResource> released = new ArrayList<>(List.of(range.owner));
    synchronized (this) {
      Links holder = linksOf(range.owner);
      Map<Long, StoredPointer> overwritten =
          holder.stored.subMap(range.address() - (Long.BYTES - 1), range.address() + range.bytes());
      List<StoredPointer> old = range.bytes() == 0 ? List.of() : List.copyOf(overwritten.values());
      old.forEach(pointer -> holder.stored.remove(pointer.at()));
      pointers.forEach(pointer -> link(holder, pointer));
      if (recorded) {
        holder.displaced.addAll(old);
      } else if (!old.isEmpty()) {
        Map<WorkQueue, Long> uses = usesOf(withHolders(holder), true);
        old.forEach(pointer -> unlink(holder, pointer, uses, released));
      }
    }
    release(released);
  }

  /** Returns the pointers that lie wholly in a range, held and moved as a copy of it moves them. */
  public List<StoredPointer> copiesOf(Region source, Region destination) {
    Links holder = source.owner.links;
    if (holder == null || source.bytes() < Long.BYTES) {
      return List.of();
    }
    List<StoredPointer> copies = new ArrayList<>();
    long last = source.address() + source.bytes() - Long.BYTES;
    synchronized (this) {
      for (StoredPointer each : holder.stored.subMap(source.address(), true, last, true).values()) {
        each.target().owner.holdAgain();
        long at = each.at() - source.address() + destination.address();
        copies.add(new StoredPointer(at, each.target(), each.array()));
      }
    }
    return copies;
  }

  /** Finds the stored array that an address, which was read at a place in a holder, lies in. */
  public synchronized @Nullable StoredPointer find(Region holder, long at, long address) {
    StoredPointer written = at(holder, at);
    if (written != null && written.target().address() == address) {
      return written;
    }
    Map.Entry<Long, Known> below = knownByAddress.floorEntry(address);
    StoredPointer near = below == null ? written : below.getValue().longest;
    return contains(near, address) ? near : contains(written, address) ? written : null;
  }

  /** Returns what the host has stored at a place. */
  public synchronized @Nullable StoredPointer at(Region holder, long at) {
    Links links = holder.owner.links;
    return links == null ? null : links.stored.get(at);
  }

  synchronized List<Region> reachableFrom(Region start) {
    List<Region> found = new ArrayList<>(List.of(start));
    Set<Long> followed = new HashSet<>();
    for (int next = 0; next < found.size(); next++) {
      Region holder = found.get(next);
      Links links = holder.owner.links;
      if (links != null) {
        links.stored.subMap(holder.address(), holder.address() + holder.bytes()).values().stream()
            .filter(pointer -> followed.add(pointer.at()))
            .forEach(pointer -> found.add(pointer.target()));
      }
    }
    return found.subList(1, found.size());
  }

  private static boolean contains(@Nullable StoredPointer pointer, long address) {
    return pointer != null
        && Long.compareUnsigned(address - pointer.target().address(), pointer.target().bytes()) < 0;
  }

  private Links linksOf(TrackedResource resource) {
    Links links = resource.links;
    if (links == null) {
      links = new Links(this, resource);
      resource.links = links;
    }
    return links;
  }

  private void link(Links holder, StoredPointer pointer) {
    Links target = linksOf(pointer.target().owner);
    holder.stored.put(pointer.at(), pointer);
    target.holders.merge(holder, 1, Integer::sum);
    target.pointersHere++;
    knownByAddress.merge(pointer.target().address(), new Known(pointer, 1), Known::plus);
    mayHaveCycles |= !holder.holders.isEmpty() && !target.stored.isEmpty();
  }

  private void unlink(
      Links holder,
      StoredPointer pointer,
      Map<WorkQueue, Long> uses,
      List<TrackedResource> released) {
    Links target = linksOf(pointer.target().owner);
    target.holders.compute(holder, (_, count) -> count == null || count == 1 ? null : count - 1);
    target.pointersHere--;
    target.formerUses.entrySet().removeIf(use -> use.getValue() <= use.getKey().reached());
    uses.forEach((queue, position) -> target.formerUses.merge(queue, position, Math::max));
    knownByAddress.computeIfPresent(
        pointer.target().address(),
        (_, known) -> known.count == 1 ? null : new Known(known.longest, known.count - 1));
    released.add(target.owner);
  }

  /** Returns the last work on each stream that can reach some memory, directly or not. */
  synchronized Map<WorkQueue, Long> usesOf(Links target) {
    return usesOf(withHolders(target), false);
  }

  private static Map<WorkQueue, Long> usesOf(Collection<Links> memory, boolean withBegun) {
    Map<WorkQueue, Long> uses = new HashMap<>();
    BiConsumer<WorkQueue, Long> note = (queue, position) -> uses.merge(queue, position, Math::max);
    for (Links each : memory) {
      each.formerUses.forEach(note);
      each.owner.forEachOwnUse(withBegun, note);
    }
    uses.entrySet().removeIf(use -> use.getValue() <= use.getKey().reached());
    return uses;
  }

  /** Tells whether any memory that leads to a target is of some kind. */
  synchronized boolean anyLeadsTo(Links target, Predicate<TrackedResource> kind) {
    return withHolders(target).stream().anyMatch(each -> kind.test(each.owner));
  }

  private static List<Links> withHolders(Links target) {
    return withHolders(target, _ -> true);
  }

  /** Lists some memory and all that leads to it, or nothing once any of that fails a test. */
  private static List<Links> withHolders(Links target, Predicate<Links> required) {
    List<Links> found = new ArrayList<>(List.of(target));
    Set<Links> seen = new HashSet<>(found);
    for (int next = 0; next < found.size(); next++) {
      if (!required.test(found.get(next))) {
        return List.of();
      }
      found.get(next).holders.keySet().stream().filter(seen::add).forEach(found::add);
    }
    return found;
  }

  /**
   * Lets go of the pointers in closed memory, if nothing can reach that any more: nothing holds it,
   * or only other such memory does, as in a ring.
   */
  void onClosedOrReleased(Links closed) {
    List<TrackedResource> released = new ArrayList<>();
    synchronized (this) {
      if ((closed.stored.isEmpty() && closed.displaced.isEmpty())
          || (closed.pointersHere > 0 && !mayHaveCycles)) {
        return;
      }
      List<Links> garbage = withHolders(closed, Links::isAbandoned);
      Map<WorkQueue, Long> uses = usesOf(garbage, true);
      for (Links holder : garbage) {
        holder.pointers().forEach(pointer -> unlink(holder, pointer, uses, released));
        holder.stored.clear();
        holder.displaced.clear();
      }
    }
    release(released);
  }

  private static void release(List<TrackedResource> resources) {
    Deque<TrackedResource> underWay = RELEASING.get();
    if (underWay != null) {
      underWay.addAll(resources);
      return;
    }
    Deque<TrackedResource> due = new ArrayDeque<>(resources);
    RELEASING.set(due);
    try {
      while (!due.isEmpty()) {
        due.remove().release();
      }
    } finally {
      RELEASING.remove();
    }
  }
}

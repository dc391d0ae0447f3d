package dev.warpjar.runtime.memory;

import dev.warpjar.runtime.stream.Fence;
import dev.warpjar.runtime.stream.WorkQueue;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableSet;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/**
 * The blocks of a pool that no array has: idle ones, and those that one stream still uses. It makes
 * no driver call, and its pool's lock guards it.
 *
 * <p>A block has the size of its first array, so that rounding wastes nothing of a large one. It
 * then serves arrays that are up to a fifth smaller.
 */
final class BlockCache {
  /** The driver rounds to this anyway. */
  private static final long SMALLEST_USEFUL_BYTES = 512;

  private final NavigableSet<Block> idle = new TreeSet<>(Order.SMALLEST_THEN_NEWEST);
  private final Map<WorkQueue, Shelf> busy = new HashMap<>();
  private long lastStamp;

  /** The idle block that came last. It is kept apart, since the next array is likely to want it. */
  private @Nullable Block newest;

  /** Written out, since Comparator's lambdas take ten milliseconds of start-up. */
  private enum Order implements Comparator<Block> {
    SMALLEST_THEN_NEWEST,
    FIRST_TO_BE_FREE;

    @Override
    public int compare(Block a, Block b) {
      int order =
          this == FIRST_TO_BE_FREE
              ? Long.compare(a.busyUntil, b.busyUntil)
              : Long.compare(a.bytes, b.bytes);
      return order != 0 ? order : Long.compare(b.stamp, a.stamp);
    }
  }

  /** One stream's blocks, in two orders. */
  private static final class Shelf {
    final NavigableSet<Block> bySize = new TreeSet<>(Order.SMALLEST_THEN_NEWEST);
    final NavigableSet<Block> byTime = new TreeSet<>(Order.FIRST_TO_BE_FREE);

    void remove(Block block) {
      bySize.remove(block);
      byTime.remove(block);
    }
  }

  void addIdle(Block block) {
    shelveNewest();
    block.stamp = ++lastStamp;
    newest = block;
  }

  private void shelveNewest() {
    if (newest != null) {
      idle.add(newest);
      newest = null;
    }
  }

  void addBusy(Block block, Fence lastUse) {
    block.stamp = ++lastStamp;
    block.busyUntil = lastUse.position();
    Shelf shelf = busy.computeIfAbsent(lastUse.queue(), _ -> new Shelf());
    shelf.bySize.add(block);
    shelf.byTime.add(block);
  }

  /** Takes a block that no work is known to use. */
  @Nullable Block takeIdle(long bytes) {
    Block block = newest;
    if (block != null && block.bytes == bytes) {
      newest = null;
      block.busyUntil = 0;
      return block;
    }
    shelveNewest();
    block = bestFit(idle, bytes);
    if (block == null && !busy.isEmpty()) {
      noteProgress();
      block = bestFit(idle, bytes);
    }
    if (block != null) {
      idle.remove(block);
      block.busyUntil = 0;
    }
    return block;
  }

  /** Takes a block whose last use precedes whatever is next queued on a stream. */
  @Nullable Block takeBehind(WorkQueue queue, long bytes) {
    Shelf shelf = busy.isEmpty() ? null : busy.get(queue);
    Block block = shelf == null ? null : bestFit(shelf.bySize, bytes);
    if (shelf == null || block == null || block.busyUntil > queue.ended()) {
      return null;
    }
    shelf.remove(block);
    return block;
  }

  private static @Nullable Block bestFit(NavigableSet<Block> blocks, long bytes) {
    Block probe = new Block(0, bytes);
    probe.stamp = Long.MAX_VALUE;
    Block block = blocks.ceiling(probe);
    return block != null && block.bytes <= Math.max(SMALLEST_USEFUL_BYTES, bytes + bytes / 4)
        ? block
        : null;
  }

  /** Makes the blocks idle whose streams are known to have passed them. */
  private void noteProgress() {
    for (var entries = busy.entrySet().iterator(); entries.hasNext(); ) {
      Map.Entry<WorkQueue, Shelf> entry = entries.next();
      Shelf shelf = entry.getValue();
      long reached = entry.getKey().reached();
      while (!shelf.byTime.isEmpty() && shelf.byTime.first().busyUntil <= reached) {
        Block block = shelf.byTime.first();
        shelf.remove(block);
        idle.add(block);
      }
      if (shelf.byTime.isEmpty()) {
        entries.remove();
      }
    }
  }

  /** Returns the last use on each stream that still has a block. */
  List<Fence> lastUses() {
    noteProgress();
    List<Fence> fences = new ArrayList<>();
    busy.forEach((queue, shelf) -> fences.add(new Fence(queue, shelf.byTime.last().busyUntil)));
    return fences;
  }

  /** Takes idle blocks, the largest first, until they make up this much or none is left. */
  List<Block> evict(long bytes) {
    shelveNewest();
    noteProgress();
    List<Block> evicted = new ArrayList<>();
    for (long left = bytes; left > 0 && !idle.isEmpty(); left -= evicted.getLast().bytes) {
      evicted.add(idle.removeLast());
    }
    return evicted;
  }

  /** Takes every block, when no work is left that could use one. */
  List<Block> evictAll() {
    shelveNewest();
    List<Block> all = new ArrayList<>(idle);
    busy.values().forEach(shelf -> all.addAll(shelf.bySize));
    idle.clear();
    busy.clear();
    return all;
  }
}

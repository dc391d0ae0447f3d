package dev.warpjar.runtime.graph;

import dev.warpjar.model.DriverException;
import dev.warpjar.runtime.context.Context;
import dev.warpjar.runtime.launch.LoadedModule;
import dev.warpjar.runtime.memory.Region;
import dev.warpjar.runtime.memory.TrackedResource;
import dev.warpjar.runtime.stream.WorkQueue;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;

/** A copy of all the memory that a trial may write, to put back after it. */
public final class Snapshot {
  private final WorkQueue queue;
  private final List<Region> originals;

  /** Takes ranges that may overlap. Their owners are held, as by a graph. */
  public Snapshot(WorkQueue queue, List<Region> reach) {
    this.queue = queue;
    this.originals = new ArrayList<>();
    for (Region next :
        reach.stream()
            .filter(it -> it.bytes() > 0)
            .sorted(Comparator.comparingLong(Region::address))
            .toList()) {
      Region last = originals.isEmpty() ? null : originals.getLast();
      if (last != null
          && last.owner.equals(next.owner)
          && next.address() <= last.address() + last.bytes()) {
        long bytes = Math.max(last.bytes(), next.address() + next.bytes() - last.address());
        originals.set(originals.size() - 1, new Region(last.owner, last.address(), bytes));
      } else {
        originals.add(next);
      }
    }
  }

  /** The arguments, the variables of the kernels' modules, and all that stored pointers lead to. */
  static List<Region> reachOf(Recording recording) {
    List<Region> direct = new ArrayList<>(recording.regions());
    for (TrackedResource used : recording.held()) {
      if (used instanceof LoadedModule module) {
        direct.addAll(module.variables());
      }
    }
    return direct.stream()
        .flatMap(it -> Stream.concat(Stream.of(it), it.reachable().stream()))
        .toList();
  }

  public long bytes() {
    return originals.stream().mapToLong(Region::bytes).sum();
  }

  public void saveIn(Region room) {
    copy(room, true);
  }

  public void restoreFrom(Region room) {
    copy(room, false);
  }

  /** It goes round the api's copies, which refuse a closed array and would move stored pointers. */
  private void copy(Region room, boolean saves) {
    Context context = queue.context;
    queue.begin();
    try {
      room.useOn(queue);
      long at = room.address();
      for (Region original : originals) {
        original.owner.export();
        original.owner.markUse(queue);
        context.driver.copyOnDevice(
            context.handle,
            queue.target(),
            saves ? at : original.address(),
            saves ? original.address() : at,
            original.bytes());
        at += original.bytes();
      }
    } catch (DriverException e) {
      throw context.explain(e);
    } finally {
      queue.end();
    }
  }
}

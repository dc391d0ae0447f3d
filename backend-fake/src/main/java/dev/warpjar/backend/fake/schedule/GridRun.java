package dev.warpjar.backend.fake.schedule;

import dev.warpjar.backend.fake.machine.Fault;
import dev.warpjar.backend.fake.machine.Grid;
import dev.warpjar.backend.fake.machine.Machine;
import dev.warpjar.backend.fake.machine.Observers;
import dev.warpjar.backend.fake.machine.Warp;
import dev.warpjar.backend.fake.memory.HeapBudget;
import dev.warpjar.fake.Finding.Kind;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;

/** Runs a launch a turn at a time. Between turns no thread works on it. */
public final class GridRun {
  // Waking other threads costs more than a short kernel takes.
  private static final long SOLO_NANOS = 300_000;

  private final Grid grid;
  private final Machine machine;
  private final BlockQueue blocks;
  private final long clusterBlocks;
  private final List<Multiprocessor> multiprocessors = new ArrayList<>();
  private final StallWatch stall = new StallWatch();
  private boolean hasStarted;

  public GridRun(Grid grid, Observers observers) {
    this.grid = grid;
    machine = grid.machine;
    blocks = new BlockQueue(grid.request.clusters().count());
    clusterBlocks = grid.request.cluster().count();
    int resident = (int) Math.clamp(grid.request.residentBlocks() / clusterBlocks, 1, blocks.count);
    int workers = machine.shuffle() != null ? 1 : Math.min(resident, machine.settings().threads());
    for (int i = 0; i < workers; i++) {
      multiprocessors.add(
          new Multiprocessor(grid, blocks, observers, Math.ceilDiv(resident, workers)));
    }
  }

  /**
   * Runs until about a time of {@link System#nanoTime}. A seeded schedule runs for a short while
   * that does not depend on the time.
   *
   * @throws Fault if the kernel stops the device
   */
  public Progress advance(long deadline) {
    grid.startTurn();
    Progress progress =
        hasStarted
            ? runOnAll(deadline)
            : runOn(multiprocessors.getFirst(), System.nanoTime() + SOLO_NANOS);
    hasStarted = true;
    grid.endTurn();
    RuntimeException failed = blocks.failure();
    if (failed != null) {
      throw failed;
    }
    if (multiprocessors.stream().noneMatch(Multiprocessor::hasWork)) {
      return Progress.DONE;
    }
    if (progress == Progress.WAITING) {
      stall.onWaiting(this::fingerprint);
    } else {
      stall.onRunning();
    }
    if (stall.isHopeless() || grid.isOverdue()) {
      throw overtime();
    }
    return progress == Progress.WAITING ? progress : Progress.RUNNING;
  }

  private Progress runOnAll(long deadline) {
    List<Multiprocessor> busy = multiprocessors.stream().filter(Multiprocessor::hasWork).toList();
    List<CompletableFuture<Progress>> others = new ArrayList<>();
    for (Multiprocessor other : busy.subList(1, busy.size())) {
      others.add(CompletableFuture.supplyAsync(() -> runOn(other, deadline), machine.helpers()));
    }
    boolean running = runOn(busy.getFirst(), deadline) != Progress.WAITING;
    for (CompletableFuture<Progress> other : others) {
      running |= other.join() != Progress.WAITING;
    }
    return running ? Progress.RUNNING : Progress.WAITING;
  }

  private Progress runOn(Multiprocessor multiprocessor, long deadline) {
    try {
      return multiprocessor.run(deadline);
    } catch (RuntimeException e) {
      blocks.fail(e);
    } catch (OutOfMemoryError e) {
      blocks.fail(HeapBudget.EXHAUSTED);
    }
    return Progress.DONE;
  }

  private long fingerprint() {
    return machine.activity().get()
        + multiprocessors.stream()
            .flatMap(Multiprocessor::blocks)
            .mapToLong(ResidentBlock::fingerprint)
            .sum();
  }

  private Fault overtime() {
    List<ResidentBlock> resident =
        multiprocessors.stream().flatMap(Multiprocessor::blocks).toList();
    if (resident.isEmpty()) {
      return grid.fault(
          Kind.TIME_LIMIT,
          "Kernel %s has started %d of %d blocks at its time limit of %s. Raise the limit."
              .formatted(
                  grid.kernel(),
                  (blocks.count - blocks.unstarted()) * clusterBlocks,
                  blocks.count * clusterBlocks,
                  grid.describeTimeLimit()));
    }
    Warp warp =
        resident.stream()
            .filter(ResidentBlock::canRun)
            .findFirst()
            .orElse(resident.getFirst())
            .firstRunnableWarp();
    if (stall.isSteady()) {
      resident.forEach(ResidentBlock::requireNoShortfall);
      String unstarted =
          blocks.unstarted() > 0
              ? ", while %d blocks find no room on the device. Launch a smaller, cooperative grid"
                  .formatted(blocks.unstarted() * clusterBlocks)
              : ". Check what should end the loop";
      return warp.fault(
          Kind.DEADLOCK,
          warp.pointAtNextStep(),
          "spins, as do all threads that can run, on memory that nothing changes" + unstarted);
    }
    return warp.stillRunning(warp.pointAtNextStep());
  }
}

package dev.warpjar.backend.fake.schedule;

import dev.warpjar.backend.fake.machine.Grid;
import dev.warpjar.backend.fake.machine.Observers;
import java.util.ArrayList;
import java.util.List;
import java.util.random.RandomGenerator;
import java.util.stream.Stream;

/**
 * One host thread's share of a launch. It runs one cluster at a time, and reuses that one's
 * registers for the next. Only while blocks wait for each other does it take on more at once.
 */
final class Multiprocessor {
  private static final int SHUFFLED_BLOCKS = 8;
  private static final int PASSES_BEFORE_GROWING = 8;
  private static final int PASSES_BEFORE_GIVING_UP = 32;

  private final Grid grid;
  private final BlockQueue queue;
  private final Observers observers;
  private final int capacity;
  private final List<ResidentCluster> resident = new ArrayList<>();
  private int wanted;
  private int fruitlessPasses;

  Multiprocessor(Grid grid, BlockQueue queue, Observers observers, int capacity) {
    this.queue = queue;
    this.observers = observers;
    this.grid = grid;
    this.capacity = capacity;
    int atFirst =
        grid.machine.shuffle() == null
            ? 1
            : Math.ceilDiv(SHUFFLED_BLOCKS, (int) grid.request.cluster().count());
    wanted = grid.request.isCooperative() ? capacity : Math.min(capacity, atFirst);
  }

  boolean hasWork() {
    return !resident.isEmpty() || queue.unstarted() > 0;
  }

  Stream<ResidentBlock> blocks() {
    return resident.stream().flatMap(ResidentCluster::blocks);
  }

  Progress run(long deadline) {
    RandomGenerator shuffle = grid.machine.shuffle();
    do {
      admit();
      if (resident.isEmpty()) {
        return Progress.DONE;
      }
      fruitlessPasses = pass() ? 0 : fruitlessPasses + 1;
      if (fruitlessPasses >= PASSES_BEFORE_GROWING && mayGrow()) {
        wanted = Math.min(capacity, 2 * wanted);
        fruitlessPasses = 0;
      } else if (fruitlessPasses >= PASSES_BEFORE_GIVING_UP) {
        fruitlessPasses = 0;
        return Progress.WAITING;
      }
    } while (shuffle == null && queue.failure() == null && System.nanoTime() - deadline < 0);
    return fruitlessPasses > 0 && shuffle == null && !mayGrow()
        ? Progress.WAITING
        : Progress.RUNNING;
  }

  private boolean mayGrow() {
    return wanted < capacity && queue.unstarted() > 0;
  }

  private void admit() {
    while (resident.size() < wanted) {
      long number = queue.claim();
      if (number < 0) {
        return;
      }
      ResidentCluster cluster = new ResidentCluster(grid, observers);
      cluster.start(number);
      resident.add(cluster);
    }
  }

  /** Visits each cluster, and tells whether any of them did more than wait. */
  private boolean pass() {
    boolean fruitful = false;
    for (int i = resident.size() - 1; i >= 0; i--) {
      ResidentCluster cluster = resident.get(i);
      Progress progress = cluster.run();
      fruitful |= progress != Progress.WAITING;
      if (progress == Progress.DONE) {
        long number = queue.claim();
        if (number < 0) {
          resident.remove(i);
        } else {
          cluster.start(number);
        }
      }
    }
    return fruitful;
  }
}

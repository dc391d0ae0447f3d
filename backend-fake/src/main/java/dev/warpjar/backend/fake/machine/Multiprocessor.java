package dev.warpjar.backend.fake.machine;

import java.util.ArrayList;
import java.util.List;
import java.util.random.RandomGenerator;
import java.util.stream.Stream;

/**
 * One host thread's share of a launch. It runs one block at a time, and reuses that block's
 * registers for the next. Only while blocks wait for each other does it take on more at once.
 */
final class Multiprocessor {
  private static final int SHUFFLED_BLOCKS = 8;
  private static final int PASSES_BEFORE_GROWING = 8;
  private static final int PASSES_BEFORE_GIVING_UP = 32;

  private final Grid grid;
  private final int capacity;
  private final List<Block> resident = new ArrayList<>();
  private int wanted;
  private int fruitlessPasses;

  Multiprocessor(Grid grid, int capacity) {
    this.grid = grid;
    this.capacity = capacity;
    int atFirst = grid.machine.shuffle() == null ? 1 : SHUFFLED_BLOCKS;
    wanted = grid.request.isCooperative() ? capacity : Math.min(capacity, atFirst);
  }

  boolean hasWork() {
    return !resident.isEmpty() || grid.hasUnstartedBlocks();
  }

  Stream<Block> blocks() {
    return resident.stream();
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
    } while (shuffle == null && !grid.hasFailed() && System.nanoTime() - deadline < 0);
    return fruitlessPasses > 0 && shuffle == null && !mayGrow()
        ? Progress.WAITING
        : Progress.RUNNING;
  }

  private boolean mayGrow() {
    return wanted < capacity && grid.hasUnstartedBlocks();
  }

  private void admit() {
    while (resident.size() < wanted) {
      long number = grid.claimBlock();
      if (number < 0) {
        return;
      }
      Block block = new Block(grid);
      block.start(number);
      resident.add(block);
    }
  }

  /** Visits each block, and tells whether any of them did more than wait. */
  private boolean pass() {
    boolean fruitful = false;
    for (int i = resident.size() - 1; i >= 0; i--) {
      Block block = resident.get(i);
      Progress progress = block.run();
      fruitful |= progress != Progress.WAITING;
      if (progress == Progress.DONE) {
        long number = grid.claimBlock();
        if (number < 0) {
          resident.remove(i);
        } else {
          block.start(number);
        }
      }
    }
    return fruitful;
  }
}

package dev.warpjar.backend.fake.check.race;

/** The one time of a cluster's blocks. It advances whenever any of their threads synchronize. */
final class ClusterTime {
  // A cluster that gets this far finds no more races of its own, since all its stamps look old.
  static final int LAST = (1 << 29) - 1;

  /** By rank, as stamps name them. */
  final long[] blocks;

  private int now = 1;
  private int start;
  private boolean hasRestarted;

  ClusterTime(int size) {
    blocks = new long[size];
  }

  /** Starts another cluster. */
  void start() {
    hasRestarted = now > LAST / 2;
    now = hasRestarted ? 1 : now;
    start = tick();
  }

  /** Tells whether the time began again with this cluster, which voids all old stamps. */
  boolean hasRestarted() {
    return hasRestarted;
  }

  int tick() {
    now = Math.min(now, LAST) + 1;
    return now;
  }

  int now() {
    return Math.min(now, LAST);
  }

  int startTime() {
    return start;
  }

  boolean contains(long block) {
    for (long member : blocks) {
      if (member == block) {
        return true;
      }
    }
    return false;
  }
}

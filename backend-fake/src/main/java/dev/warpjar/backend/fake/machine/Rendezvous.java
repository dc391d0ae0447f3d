package dev.warpjar.backend.fake.machine;

import dev.warpjar.backend.fake.decode.Lanes;
import dev.warpjar.fake.Finding.Kind;

/** Holds a warp's lanes at collectives until every live lane of their mask has come. */
public final class Rendezvous {
  private final Threads warp;
  private final long[] values = new long[Lanes.COUNT];
  private final int[] members = new int[Lanes.COUNT];
  private final Collective[] waitingAt = new Collective[Lanes.COUNT];
  private int waiting;

  Rendezvous(Threads warp) {
    this.warp = warp;
  }

  public void arrive(Collective collective, int lanes) {
    long[] masks = warp.register(collective.members());
    long[] contributions = warp.register(collective.contribution());
    int awaited = 0;
    for (int rest = lanes; rest != 0; rest &= rest - 1) {
      int lane = Integer.numberOfTrailingZeros(rest);
      int mask = (int) masks[lane];
      if ((mask >>> lane & 1) == 0) {
        reportStranger(lane, mask);
      }
      members[lane] = mask | 1 << lane;
      values[lane] = contributions[lane];
      awaited |= mask;
    }

    if ((awaited & warp.live() & ~lanes) == 0) {
      completeAtOnce(collective, lanes);
      return;
    }
    for (int rest = lanes; rest != 0; rest &= rest - 1) {
      waitingAt[Integer.numberOfTrailingZeros(rest)] = collective;
    }
    waiting |= lanes;
    warp.suspend(lanes);
    releaseComplete();
  }

  private void reportStranger(int lane, int mask) {
    warp.report(
        Kind.DIVERGENT_SYNC,
        lane,
        () ->
            "runs in lane %d, which its mask 0x%08x leaves out. Name every lane that takes part"
                .formatted(lane, mask));
  }

  private void completeAtOnce(Collective collective, int lanes) {
    for (int rest = lanes; rest != 0; ) {
      int group = members[Integer.numberOfTrailingZeros(rest)] & lanes;
      complete(collective, group & rest, group);
      rest &= ~group;
    }
  }

  private void complete(Collective collective, int lanes, int group) {
    Collective.Completion completion = collective.completion();
    if (warp.isFollowed || group != Lanes.ALL) {
      warp.observer.onMeeting(
          lanes, group, values, () -> completion.complete(warp, lanes, group, values));
    }

    completion.complete(warp, lanes, group, values);
  }

  /** Lets go each group whose live members are all waiting for each other. */
  void releaseComplete() {
    for (int rest = waiting; rest != 0; rest &= (rest - 1) & waiting) {
      int lane = Integer.numberOfTrailingZeros(rest);
      int group = members[lane] & warp.live();
      if ((group & ~waiting) == 0 && agree(group, waitingAt[lane].kind())) {
        release(group);
      }
    }
  }

  private boolean agree(int group, String kind) {
    for (int rest = group; rest != 0; rest &= rest - 1) {
      int lane = Integer.numberOfTrailingZeros(rest);
      if ((members[lane] & warp.live()) != group || !waitingAt[lane].kind().equals(kind)) {
        return false;
      }
    }
    return true;
  }

  private void release(int group) {
    waiting &= ~group;
    for (int rest = group; rest != 0; ) {
      int first = Integer.numberOfTrailingZeros(rest);
      int lanes = 0;
      for (int lane = first; lane < Lanes.COUNT; lane++) {
        lanes |= warp.positionOf(lane) == warp.positionOf(first) ? rest & 1 << lane : 0;
      }
      warp.pointAtStepOf(first);
      complete(waitingAt[first], lanes, group);
      rest &= ~lanes;
    }
    warp.resume(group);
  }
}

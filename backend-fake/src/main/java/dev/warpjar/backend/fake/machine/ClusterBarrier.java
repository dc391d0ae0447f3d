package dev.warpjar.backend.fake.machine;

import dev.warpjar.fake.Finding.Kind;
import java.util.ArrayList;
import java.util.List;

/**
 * The barrier of a cluster's threads. Each arrives, and waits later. Threads that have exited do
 * not hold it.
 */
public final class ClusterBarrier {
  private final List<Member> members = new ArrayList<>();
  private int warpsPerBlock;
  private int arrivals;

  private static final class Member {
    final Threads warp;
    int arrived;
    int mayPass;
    int waiting;

    Member(Threads warp) {
      this.warp = warp;
    }
  }

  /** Adds the next warp, block after block. */
  public void add(Threads warp) {
    members.add(new Member(warp));
    warpsPerBlock = warp.block.warpCount;
  }

  public void reset() {
    arrivals = 0;
    for (Member member : members) {
      member.arrived = member.mayPass = member.waiting = 0;
    }
  }

  private Member memberOf(Threads warp) {
    return members.get(warp.block.rank * warpsPerBlock + warp.index);
  }

  public void arrive(Threads warp, int lanes, boolean releases) {
    Member member = memberOf(warp);
    int again = (member.arrived | member.mayPass) & lanes;
    if (again != 0) {
      throw warp.fault(
          Kind.ILLEGAL_INSTRUCTION,
          Integer.numberOfTrailingZeros(again),
          "arrives at the cluster's barrier again. Wait at it first");
    }
    member.arrived |= lanes;
    arrivals++;
    warp.observer.onClusterArrival(lanes, releases);
    endPhaseIfComplete(warp);
  }

  public void await(Threads warp, int lanes) {
    Member member = memberOf(warp);
    int passing = lanes & member.mayPass;
    member.mayPass &= ~passing;
    member.waiting |= lanes & ~passing;
    warp.suspend(lanes & ~passing);
    if (passing != 0) {
      warp.observer.onClusterWait(passing);
    }
  }

  void onExit(Threads warp, int lanes) {
    if (warp.block.cluster.length > 1) {
      warp.observer.onClusterArrival(lanes, true);
    }
    if (arrivals > 0) {
      endPhaseIfComplete(warp);
    }
  }

  private void endPhaseIfComplete(Threads last) {
    for (Member member : members) {
      if ((member.warp.live() & ~member.arrived) != 0) {
        return;
      }
    }
    last.observer.onClusterPhaseEnd();
    last.block.advances = true;
    arrivals = 0;
    for (Member member : members) {
      if (member.waiting != 0) {
        member.warp.observer.onClusterWait(member.waiting);
        member.warp.resume(member.waiting);
      }
      member.mayPass = member.arrived & ~member.waiting;
      member.arrived = member.waiting = 0;
    }
  }
}

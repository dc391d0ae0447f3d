package dev.warpjar.backend.fake.check.race;

import dev.warpjar.backend.fake.machine.AsyncObserver;
import java.util.EnumMap;
import java.util.Map;

/**
 * What the search for races knows about one resident cluster. Without clusters, each block is one.
 */
public final class ClusterRaces {
  final LaunchRaces launch;
  final ClusterTime time;

  private final Map<AsyncObserver.Proxy, Clock> fenced = new EnumMap<>(AsyncObserver.Proxy.class);
  private Arrivals arrived = Arrivals.NONE;
  private Arrivals passed = Arrivals.NONE;

  /**
   * The past of the arrivals at the cluster's barrier.
   *
   * @param whole with what relaxed arrivals do not publish. It orders no accesses, but tells that
   *     they have been made
   */
  record Arrivals(Clock published, Clock whole) {
    static final Arrivals NONE = new Arrivals(Clock.ZERO, Clock.ZERO);
  }

  public ClusterRaces(LaunchRaces launch) {
    this.launch = launch;
    time = new ClusterTime((int) launch.grid.request.cluster().count());
  }

  void start() {
    time.start();
    fenced.clear();
    arrived = passed = Arrivals.NONE;
  }

  void onArrival(Clock published, Clock whole) {
    arrived = new Arrivals(arrived.published.join(published), arrived.whole.join(whole));
  }

  public void onPhaseEnd() {
    passed = arrived;
  }

  /** Returns those of the phases that have ended. */
  Arrivals passed() {
    return passed;
  }

  void onFence(AsyncObserver.Proxy proxy, Clock past) {
    fenced.merge(proxy, past, Clock::join);
  }

  /** Returns the accesses that some thread has followed with a fence for a proxy. */
  Clock fenced(AsyncObserver.Proxy proxy) {
    return fenced.getOrDefault(proxy, Clock.ZERO);
  }
}

package dev.warpjar.runtime.context;

import java.util.List;

/** What a context must know of its streams in order to close, or to report a fault. */
public interface Workload {
  /** Ends the loans that this thread has left open, which it could else not wait for. */
  void endOwnLoans();

  /** Waits until all work has ended or the GPU has faulted. */
  void drain();

  /** Describes each stream's last launches, without taking a lock. */
  List<String> recentLaunches();
}

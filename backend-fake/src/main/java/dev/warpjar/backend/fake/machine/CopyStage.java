package dev.warpjar.backend.fake.machine;

/** What becomes of an asynchronous copy. */
public enum CopyStage {
  STARTS,
  /** It lands since the thread that started it waits. */
  IS_AWAITED,
  /** It lands since some thread has seen a phase end of the {@code mbarrier} that tracks it. */
  IS_SIGNALLED
}

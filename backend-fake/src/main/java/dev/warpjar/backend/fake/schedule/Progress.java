package dev.warpjar.backend.fake.schedule;

/** What a turn of some work came to. */
public enum Progress {
  DONE,
  /** It used up its turn. */
  RUNNING,
  /** It gave up its turn, since it waits for something else. */
  WAITING
}

package dev.warpjar.runtime.stream;

import java.util.List;

/** Work that must come before an operation, such as the upload of an array that it uses. */
public interface Prerequisite {
  /**
   * Orders the operation that is begun on a stream behind all of these, of which this is the first.
   * They are given together so that they can share their events.
   */
  void meetAll(List<Prerequisite> all, WorkQueue queue);
}

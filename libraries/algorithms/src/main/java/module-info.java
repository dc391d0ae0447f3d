/** Sorts, scans, selections and random numbers on device arrays. */
module dev.warpjar.algorithms {
  requires transitive dev.warpjar;
  requires static org.jspecify;

  exports dev.warpjar.algorithms;
}

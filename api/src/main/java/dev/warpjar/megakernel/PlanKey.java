package dev.warpjar.megakernel;

/**
 * What a cached plan is good for.
 *
 * @param moduleHash the SHA-256 of the code that is loaded
 */
record PlanKey(
    CudaMegakernelDeviceKey device,
    String moduleHash,
    PhaseGraph phases,
    int sizeBucket,
    int densityBucket,
    int pressureBucket) {

  /** Two buckets to a doubling, since the best grid can change within one. */
  static int sizeBucket(long items) {
    return Math.getExponent(Math.max(1, (double) items * items));
  }

  /** A bucket to a halving. */
  static int densityBucket(double density) {
    return -Math.getExponent(density);
  }

  /** 0 if the layering with the fewest barriers fits, then a bucket for each eighth it exceeds. */
  static int pressureBucket(long wantedBytes, long budgetBytes) {
    return wantedBytes <= budgetBytes
        ? 0
        : (int) Math.ceil(8.0 * (wantedBytes - budgetBytes) / wantedBytes);
  }
}

package dev.warpjar.backend.fake.check.race;

/**
 * Who makes an access. What goes on beside the threads has stamps of its own, which a thread learns
 * of only by waiting.
 */
enum Agent {
  THREAD(""),
  /** The copies that one {@code mbarrier} counts. */
  BARRIER("Wait at its mbarrier first"),
  /** One thread's bulk copies, as they read shared memory. */
  COPY_SOURCE(
      "Let the thread that started it commit it, pass cp.async.bulk.wait_group.read and then synchronize with this one"),
  /** The same, as they write global memory. */
  COPY(
      "Let the thread that started it commit it, pass cp.async.bulk.wait_group without .read and then synchronize with this one"),
  /** One warpgroup's {@code wgmma}s. */
  PRODUCT("Let its warpgroup commit it and pass wgmma.wait_group before it gives the memory back"),
  /** The kernel that a launch overlaps. */
  DEPENDENCY("");

  static final int BITS = 3;

  final String remedy;

  Agent(String remedy) {
    this.remedy = remedy;
  }
}

package dev.warpjar.backend.fake.machine;

import dev.warpjar.backend.fake.code.Access.Mode;
import dev.warpjar.backend.fake.memory.Page;
import java.util.BitSet;

/**
 * Hears of a warp's bulk copies, counted stores and products, which go on beside its threads. Each
 * is told as it starts.
 */
public interface AsyncObserver {
  AsyncObserver NONE = new AsyncObserver() {};

  /** A way to memory beside that of ordinary loads and stores. */
  enum Proxy {
    ASYNC,
    TENSOR_MAP
  }

  /** What a thread commits in groups, and waits for. */
  enum Group {
    /** The reading of a bulk copy's source. */
    COPY_SOURCES,
    COPIES,
    PRODUCTS
  }

  /**
   * A warp's 16 rows of a {@code wgmma}.
   *
   * @param factors the slots of A, or none if that is in shared memory
   * @param isGuarded whether its registers are the kernel's to keep away from. In a debug build
   *     ptxas waits at once
   * @param unwritten the address of an operand's byte that nothing has written, or -1
   */
  @SuppressWarnings("ArrayRecordComponent") // They are never compared.
  record Product(
      int[] sums,
      int sumBits,
      int[] factors,
      boolean accumulates,
      boolean isGuarded,
      BitSet spoiledRows,
      BitSet spoiledColumns,
      long unwritten) {}

  /** A lane starts a copy that ends a phase of the barrier at an offset. */
  default void onCountedCopy(int lane, Page barrier, int offset) {}

  /** A lane starts a copy that it will commit to a group. */
  default void onGroupedCopy(int lane) {}

  /** A lane reads for an operation whose end nobody waits for in one place. */
  default void onUntrackedRead(int lane, Proxy proxy) {}

  /** The warpgroup starts a product. Its warps tell of it in order. */
  default void onProductStart() {}

  /**
   * The operation last started accesses a range. The monitor of a global page is held.
   *
   * @param unit the size of the values that it needs to have been written, or 0
   */
  default void onAccess(Mode mode, Page page, int offset, int length, int unit) {}

  /** The product last started has its results in the registers. */
  default void onProduct(Product product) {}

  default void onCommit(Group group, int lanes) {}

  /** Some lanes have waited for all but some of their newest groups. */
  default void onWait(Group group, int lanes, int groupsLeft) {}

  default void onFence(Proxy proxy, int lanes) {}
}

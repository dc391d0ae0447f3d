package dev.warpjar.fake;

/**
 * A bug that the fake device saw.
 *
 * @param kernel the kernel's name in PTX, or what else was running, such as "a copy"
 * @param message what happened and where: kernel, block, thread, array, offset and line
 */
public record Finding(Kind kind, String kernel, String message) {
  /** A class of bugs. Later releases may add constants. */
  public enum Kind {
    /** An access outside every array, or a write to constant memory. Stops the device. */
    OUT_OF_BOUNDS,
    /** An address that is no multiple of the access's size. Stops the device. */
    MISALIGNED,
    /** An access to freed memory, or a {@code free} of what is not allocated. Stops the device. */
    USE_AFTER_FREE,
    /** A value from memory that nothing has written, or from a lane that is absent. */
    UNINITIALIZED_READ,
    /** Two threads use the same bytes, one of them writes, and nothing orders them. */
    DATA_RACE,
    /** Two streams use the same bytes, one of them writes, and neither waits for the other. */
    MISSING_WAIT,
    /** A barrier or a warp collective is reached by other threads than it names. */
    DIVERGENT_SYNC,
    /** Threads wait for something that cannot happen. Stops the device. */
    DEADLOCK,
    /** A failed {@code assert}, or a {@code trap}. Stops the device. */
    ASSERTION,
    /** Calls nest too deeply. Stops the device. */
    STACK_OVERFLOW,
    /** A kernel ran for longer than the limit. Stops the device. */
    TIME_LIMIT,
    /** An instruction with operands that the hardware rejects. Stops the device. */
    ILLEGAL_INSTRUCTION,
    /** Something that the fake cannot simulate, which may be right on a GPU. Stops the device. */
    UNSUPPORTED,
    /** A read through {@code __ldg} or {@code const __restrict__} of what the launch writes. */
    NON_COHERENT_READ,
    /** In strict mode, an access that leaves the slice which was passed, but not its array. */
    OUTSIDE_SLICE,
    /** In strict mode, a copy to the host of elements that nothing has written. */
    UNWRITTEN_DOWNLOAD,
    /** An {@code mbarrier} expects other bytes than its copies bring. Stops the device. */
    WRONG_BYTE_COUNT,
    /**
     * A bulk copy or a {@code wgmma} reads an ordinary write with no {@code fence.proxy} between.
     */
    MISSING_PROXY_FENCE,
    /**
     * A use of the sums, or a change to the factors, of a {@code wgmma} that has not been awaited.
     */
    REGISTER_IN_FLIGHT,
    /** An access to the shared memory of a block that may have exited, or not have started. */
    ABSENT_BLOCK,
    /** A dependent kernel uses the previous kernel's data before it waits for that. */
    EARLY_ACCESS
  }

  @Override
  public String toString() {
    return message;
  }
}

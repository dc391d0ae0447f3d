package dev.warpjar.runtime.memory;

import dev.warpjar.runtime.stream.Fence;
import dev.warpjar.runtime.stream.Prerequisite;
import org.jspecify.annotations.Nullable;

/** An upload that has returned to its caller, and may not have reached the device. */
public interface PendingWrite extends Prerequisite {
  /** Tells whether it is known to have arrived, without asking the driver. */
  boolean hasArrived();

  /** Sends it if need be, and waits. That is short, since it waits behind no kernel. */
  void await();

  /**
   * Gives it up, for memory that is closed.
   *
   * @param wanted whether an operation may be counting on it
   * @return what must end before the memory is reused, beside the operations that used that
   */
  @Nullable Fence abandon(boolean wanted);
}

package dev.warpjar.runtime;

import java.util.List;

/** Something of the driver's that a device owns. {@link Resources} destroys it exactly once. */
interface Resource {
  /** Refuses further use, and returns the queued work that must end before {@link #destroy}. */
  List<Fence> retire();

  /** Gives it back to the driver. */
  void destroy();
}

package dev.warpjar.runtime;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** Something of the driver's that a device owns. {@link Resources} destroys it exactly once. */
abstract class Resource {
  final Context context;
  final Usage usage = new Usage(this);

  // The links of the owner's list, which it guards. A list of its own costs no hashing.
  @Nullable Resource older;
  @Nullable Resource newer;
  List<StackTraceElement> origin = List.of();

  Resource(Context context) {
    this.context = context;
  }

  /** Refuses further use. The destruction follows when no graph or queued work needs it. */
  public final void close() {
    usage.retire();
  }

  /** Says what this is, or returns null if leaving it to the device is no leak. */
  @Nullable String description() {
    return null;
  }

  /** Returns the device memory that this holds. */
  long deviceBytes() {
    return 0;
  }

  /** Queues the destruction behind the work that uses this, where the driver can do that. */
  boolean tryDestroyInOrder() {
    return false;
  }

  /** Returns the queued work that must end before {@link #destroy}. */
  List<Fence> unfinished() {
    return usage.unfinished();
  }

  /** Gives it back to the driver. */
  abstract void destroy();
}

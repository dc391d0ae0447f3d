package dev.warpjar.model;

import java.util.List;

/**
 * An array, pinned buffer, pool, stream, event or graph that has not been closed.
 *
 * @param description what it is, such as "array of 100 floats"
 * @param deviceBytes the device memory that it holds
 * @param origin the call that made it, innermost frame first; empty unless origins are tracked
 */
public record OpenResource(String description, long deviceBytes, List<StackTraceElement> origin) {
  /** Copies the list. */
  public OpenResource {
    origin = List.copyOf(origin);
  }

  @Override
  public String toString() {
    return origin.isEmpty() ? description : description + ", made at " + origin.getFirst();
  }
}

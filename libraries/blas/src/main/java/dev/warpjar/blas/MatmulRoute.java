package dev.warpjar.blas;

import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Which path computed a product, and why. It is a value, and immutable. */
public final class MatmulRoute {
  private final MatmulPath path;
  private final String reason;

  MatmulRoute(MatmulPath path, String reason) {
    this.path = path;
    this.reason = reason;
  }

  /** Returns the code that ran. */
  public MatmulPath path() {
    return path;
  }

  /**
   * Says what ran, and what was wrong with each path that comes before it. The text is for people,
   * and may change.
   */
  public String reason() {
    return reason;
  }

  @Override
  @SuppressWarnings("exports")
  public boolean equals(@Nullable Object other) {
    return other instanceof MatmulRoute route && path == route.path && reason.equals(route.reason);
  }

  @Override
  public int hashCode() {
    return Objects.hash(path, reason);
  }

  @Override
  public String toString() {
    return path + ": " + reason;
  }
}

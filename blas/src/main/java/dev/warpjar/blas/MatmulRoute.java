package dev.warpjar.blas;

/**
 * Which path computed a product, and why.
 *
 * @param reason for people: what ran, and what was wrong with each path that comes before it
 */
public record MatmulRoute(MatmulPath path, String reason) {
  @Override
  public String toString() {
    return path + ": " + reason;
  }
}

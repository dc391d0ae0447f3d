package dev.warpjar.backend.fake.machine;

/**
 * An access's place in the memory model.
 *
 * @param releases whether it publishes what came before it, as if a fence preceded it
 */
public record Ordering(Scope scope, boolean releases, boolean isVolatile) {
  public static final Ordering WEAK = new Ordering(Scope.NONE, false, false);

  /** The threads with which an access is atomic, or for which a fence holds. */
  public enum Scope {
    NONE,
    BLOCK,
    DEVICE
  }

  public boolean isStrong() {
    return scope != Scope.NONE;
  }
}

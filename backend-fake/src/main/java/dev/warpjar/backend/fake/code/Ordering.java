package dev.warpjar.backend.fake.code;

/**
 * The place of an access or a fence in the memory model.
 *
 * @param releases whether it publishes what came before it
 * @param isNonCoherent whether it reads through a cache that the launch's writes do not reach
 */
public record Ordering(
    Scope scope, boolean releases, Acquire acquire, boolean isVolatile, boolean isNonCoherent) {
  public static final Ordering WEAK = new Ordering(Scope.NONE, false, Acquire.NEVER);
  public static final Ordering NON_COHERENT =
      new Ordering(Scope.NONE, false, Acquire.NEVER, false, true);

  /** The threads with which an access is atomic, or for which a fence holds. */
  public enum Scope {
    NONE,
    /** It stands for the cluster too, since CUTLASS signals between blocks with this scope. */
    BLOCK,
    DEVICE
  }

  /** When a read comes after what the writer of its value has published. */
  public enum Acquire {
    NEVER,
    AT_NEXT_FENCE,
    AT_ONCE
  }

  public Ordering(Scope scope, boolean releases, Acquire acquire) {
    this(scope, releases, acquire, false, false);
  }

  public boolean isStrong() {
    return scope != Scope.NONE;
  }
}

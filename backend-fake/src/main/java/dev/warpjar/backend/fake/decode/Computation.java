package dev.warpjar.backend.fake.decode;

/**
 * An operation that changes nothing but one register. Most are, and HotSpot finds the method of a
 * class sooner than that of an interface.
 */
public abstract class Computation implements Operation {
  public final int destination;

  protected Computation(int destination) {
    this.destination = destination;
  }

  @Override
  public abstract void execute(Lanes lanes, int mask);
}

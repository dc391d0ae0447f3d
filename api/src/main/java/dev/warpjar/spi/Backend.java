package dev.warpjar.spi;

/**
 * A way to reach devices, found by {@link java.util.ServiceLoader}. Creating one does no native
 * work.
 */
public interface Backend {
  /** Returns the name that {@code -Dwarpjar.backend} selects, such as {@code ffm}. */
  String name();

  /**
   * Returns this backend's rank when none is named: the highest usable one is taken. {@code ffm}
   * has 100 and {@code jcuda} 50. A negative priority marks a stand-in for a GPU, such as {@code
   * fake}, and reaching one unasked logs a warning.
   */
  int priority();

  /** Looks for a driver. Never throws, and looks again after an earlier probe found none. */
  Probe probe();
}

package dev.warpjar.spi.simulation;

import dev.warpjar.ptx.manifest.AreaUsage;
import dev.warpjar.spi.RowCopies;

/** What runs PTX itself, and judges what it runs. */
public interface Simulator {
  /**
   * A driver that is a simulator. This is no feature, since a driver that wraps another's features
   * cannot reach this package.
   */
  interface Host {
    Simulator simulator();
  }

  /** Tells what ptxas said of the cubin that a GPU would have loaded in place of a module. */
  void describe(long context, long module, AreaUsage usage);

  /** Tells whether it wants to hear of downloads, and launches to be {@link PassedArrays}. */
  boolean isStrict();

  /**
   * Tells of rows of elements that go to the host at the current point of a stream, or, for {@link
   * dev.warpjar.spi.ReuseChecks#AT_ONCE}, have just gone there.
   */
  void checkDownload(
      long context, long stream, long address, RowCopies.Shape rows, int elementBytes);

  /**
   * Makes a new array hold zeros. They count as unwritten in a download, unless a kernel has relied
   * on them by reading one.
   */
  void presetZeros(long address);
}

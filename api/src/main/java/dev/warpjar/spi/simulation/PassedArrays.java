package dev.warpjar.spi.simulation;

import java.util.List;

/** A {@link dev.warpjar.spi.KernelLaunch} that knows the extent of the arrays it points to. */
public interface PassedArrays {
  /** An array or a slice, whose address lies at an offset in an argument. */
  record Passed(int argument, int offset, long bytes) {}

  /** Lists them for a strict {@link Simulator}, and none for any other driver. */
  List<Passed> arrays();
}

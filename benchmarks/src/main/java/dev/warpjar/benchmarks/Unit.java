package dev.warpjar.benchmarks;

import java.util.function.DoubleUnaryOperator;

/** How the nanoseconds of one operation are shown. */
public record Unit(String name, DoubleUnaryOperator fromNanos) {
  public static final Unit MICROSECONDS = new Unit("us", nanos -> nanos / 1e3);
  public static final Unit MILLISECONDS = new Unit("ms", nanos -> nanos / 1e6);
  public static final Unit THOUSANDS_PER_SECOND = new Unit("thousand/s", nanos -> 1e6 / nanos);

  public static Unit gigabytesPerSecond(long bytesPerOperation) {
    return new Unit("GB/s", nanos -> bytesPerOperation / nanos);
  }

  /** Writes a size for a race's title. */
  public static String size(int bytes) {
    return bytes < 1 << 20 ? (bytes >> 10) + " KiB" : (bytes >> 20) + " MiB";
  }

  public static Unit teraflops(double flopsPerOperation) {
    return new Unit("TFLOP/s", nanos -> flopsPerOperation / nanos / 1e3);
  }
}

package dev.warpjar.benchmarks.matmul;

import dev.warpjar.DeviceArray;
import dev.warpjar.benchmarks.Unit;
import dev.warpjar.blas.Matmul;

/**
 * One product. Its targets are the least speed as a multiple of a rival's, or 0.
 *
 * @param calls how many are timed in a turn
 */
record Job(String type, int m, int n, int k, int calls, double ofTorch, double ownOfPreferred) {
  static Job cube(String type, int side, int calls, double ofTorch, double ownOfPreferred) {
    return new Job(type, side, side, side, calls, ofTorch, ownOfPreferred);
  }

  String title() {
    return type + " " + (isCube() ? m + "^3" : m + "x" + n + "x" + k);
  }

  private boolean isCube() {
    return m == n && n == k;
  }

  /** As a layer's weights are stored, and as cuBLASLt needs 8-bit ones. */
  boolean transposesB() {
    return !isCube() || type.endsWith("8");
  }

  String typeOfC() {
    return switch (type) {
      case "fp8" -> "bf16";
      case "int8" -> "int32";
      default -> type;
    };
  }

  Unit unit() {
    return m <= 1024 ? Unit.MICROSECONDS : Unit.teraflops(2.0 * m * n * k);
  }

  /** Describes it. The fp8 operands get scales, as torch's must. */
  Matmul matmul(DeviceArray.OfFloat one) {
    Matmul plain = Matmul.of(m, n, k);
    Matmul matmul = transposesB() ? plain.withTransposedB() : plain;
    return switch (type) {
      case "tf32" -> matmul.withTf32();
      case "fp8" -> matmul.withScales(one, one);
      default -> matmul;
    };
  }

  /** Returns the line that torch_matmul.py reads. */
  String request() {
    return type + " " + m + " " + n + " " + k + " " + (transposesB() ? 1 : 0);
  }
}

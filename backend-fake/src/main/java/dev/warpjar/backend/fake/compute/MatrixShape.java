package dev.warpjar.backend.fake.compute;

import dev.warpjar.backend.fake.decode.Decoding;

/** The sizes in {@code D = A × B + C}, where A is m by k and B is k by n. */
record MatrixShape(int m, int n, int k) {
  /** Takes the shape, which must be one of those given, spelled as in {@code m16n8k8}. */
  static MatrixShape take(Decoding in, String... allowed) {
    String shape = in.takeOne(allowed);
    int n = shape.indexOf('n');
    int k = shape.indexOf('k');
    return new MatrixShape(
        Integer.parseInt(shape.substring(1, n)),
        Integer.parseInt(shape.substring(n + 1, k)),
        Integer.parseInt(shape.substring(k + 1)));
  }
}

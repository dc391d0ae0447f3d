package dev.warpjar.algorithms;

import dev.warpjar.DeviceArray;
import dev.warpjar.Kernel;

/** Your own way to combine two elements, for reductions and scans. */
public final class Operator {
  private static final int PARAMETERS = 11;

  private final UsersKernel definition;

  private Operator(Kernel kernel) {
    definition = new UsersKernel(kernel, "WARPJAR_OPERATOR", PARAMETERS);
  }

  /**
   * Takes the kernel that {@code WARPJAR_OPERATOR} has defined.
   *
   * @throws IllegalArgumentException if it is any other
   */
  public static Operator of(Kernel kernel) {
    return new Operator(kernel);
  }

  Monoid over(Checks checks, DeviceArray in, DeviceArray out) {
    Object element = definition.check(checks.isLike("out", out, in), in);
    int bytes = Scalar.bytesOf(in);
    return new Monoid(definition.kernel, null, null, bytes, bytes, 0, element);
  }
}

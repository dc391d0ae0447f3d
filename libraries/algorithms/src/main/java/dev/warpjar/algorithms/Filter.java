package dev.warpjar.algorithms;

import dev.warpjar.DeviceArray;
import dev.warpjar.Kernel;
import java.util.List;
import java.util.Objects;

/** Your own test of an element, with the argument that it compares with. */
public final class Filter {
  private static final int PARAMETERS = 8;

  private final UsersKernel definition;
  private final Object argument;

  private Filter(Kernel kernel, Object argument) {
    this.definition = new UsersKernel(kernel, "WARPJAR_FILTER", PARAMETERS);
    this.argument = Objects.requireNonNull(argument, "argument");
  }

  /**
   * Takes the kernel that {@code WARPJAR_FILTER} has defined.
   *
   * @param argument a number, or an array for a pointer, as {@link Kernel#launch} takes them
   * @throws IllegalArgumentException if the kernel is any other
   */
  public static Filter of(Kernel kernel, Object argument) {
    return new Filter(kernel, argument);
  }

  Selections over(Setting setting, Checks checks, DeviceArray in) {
    if (argument instanceof DeviceArray array) {
      checks.reads("the filter's argument", array);
    }
    Object element = definition.check(checks, in);
    return new Selections(
        setting,
        definition.kernel,
        in,
        in.length(),
        Scalar.bytesOf(in),
        List.of(argument, element));
  }
}

package dev.warpjar.algorithms;

import dev.warpjar.DeviceArray;
import dev.warpjar.Kernel;
import dev.warpjar.ptx.KernelParameter;
import java.util.List;

/**
 * A kernel that a macro of algorithms.cuh has defined. Its last parameter is one element, to tell
 * its type.
 */
final class UsersKernel {
  private static final String LAST_PARAMETER = "elementOfProtocol1";

  final Kernel kernel;
  private final KernelParameter element;

  UsersKernel(Kernel kernel, String macro, int parameterCount) {
    List<KernelParameter> parameters = kernel.signature().parameters();
    if (parameters.size() != parameterCount
        || !parameters.getLast().name().equals(LAST_PARAMETER)) {
      throw new IllegalArgumentException(
          "The kernel %s was not defined by %s. Use that macro of <warpjar/algorithms.cuh>, in a file that the build compiles."
              .formatted(kernel.signature().name(), macro));
    }
    this.kernel = kernel;
    this.element = parameters.getLast();
  }

  /** Checks that it takes an array's elements, and returns a value for its last parameter. */
  Object check(Checks checks, DeviceArray in) {
    Scalar type = Scalar.of(in);
    boolean isAlike =
        switch (element.kind()) {
          case INTEGER -> type != null && !type.isFloating();
          case FLOAT -> type != null && type.isFloating();
          default -> true;
        };
    if (!isAlike || Scalar.bytesOf(in) != element.sizeBytes()) {
      throw checks.refusal(
          "in is an %s, but %s takes %s. Give an array of that type."
              .formatted(in, kernel.signature().name(), element.typeName()));
    }
    return switch (element.kind() == KernelParameter.Kind.BYTES ? null : type) {
      case null -> new byte[element.sizeBytes()];
      case BYTE -> (byte) 0;
      case SHORT, HALF, BFLOAT16 -> (short) 0;
      case INT -> 0;
      case LONG -> 0L;
      case FLOAT -> 0f;
      case DOUBLE -> 0d;
    };
  }
}

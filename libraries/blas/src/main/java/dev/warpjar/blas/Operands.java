package dev.warpjar.blas;

import dev.warpjar.Device;
import dev.warpjar.DeviceArray;
import dev.warpjar.DeviceStream;
import dev.warpjar.StreamLoan;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** The checks that a product's arrays must pass. They allocate nothing unless they fail. */
final class Operands {
  private Operands() {}

  /** Checks everything, and describes the product in a key. */
  static void check(
      DeviceStream stream,
      Shape shape,
      DeviceArray a,
      DeviceArray b,
      @Nullable DeviceArray bias,
      DeviceArray c,
      PlanKey key) {
    Device device = stream.device();
    checkFits("A", a, shape.a(), device, shape);
    checkFits("B", b, shape.b(), device, shape);
    checkFits("C", c, shape.c(), device, shape);
    Precision input = Precision.of(a);
    Precision output = Precision.of(c);
    if (input != null && Precision.of(b) != null && input != Precision.of(b)) {
      throw new IllegalArgumentException(
          "Cannot multiply an %s by an %s: their types differ. Convert one to the other's."
              .formatted(a, b));
    }
    if (input == null
        || output == null
        || input != Precision.of(b)
        || (output != input && !(input.isHalf() && output == Precision.F32))) {
      throw new IllegalArgumentException(
          ("Cannot multiply an %s by an %s into an %s. All must be floats, doubles, halves or"
                  + " bfloat16s, except that C may be floats for the last two.")
              .formatted(a, b, c));
    }
    if (!shape.c().areMatricesApart()) {
      throw new IllegalArgumentException(
          "The results overlap one another: C is %s. Raise its stride.".formatted(shape.c()));
    }
    if (bias != null) {
      checkBias(device, shape, bias, c);
    }
    long addressA;
    long addressB;
    long addressC;
    long addressBias;
    try (StreamLoan loan = stream.lend()) {
      addressA = loan.address(a);
      addressB = loan.address(b);
      addressC = loan.address(c);
      addressBias = bias == null ? 0 : loan.address(bias);
    }
    checkApart(shape, addressC, output, "A", shape.a(), addressA, input);
    checkApart(shape, addressC, output, "B", shape.b(), addressB, input);
    if (bias != null) {
      checkApart(shape, addressC, output, "the bias", shape.bias(), addressBias, output);
    }

    key.shape = shape;
    key.input = input == Precision.F32 && shape.tf32() ? Precision.TF32 : input;
    key.output = output;
    key.alignmentA = shape.a().alignment(addressA, input.bytes);
    key.alignmentB = shape.b().alignment(addressB, input.bytes);
    key.alignmentC = shape.c().alignment(addressC, output.bytes);
    key.alignmentBias = bias == null ? 0 : (int) Long.lowestOneBit(addressBias | 256);
  }

  private static void checkBias(Device device, Shape shape, DeviceArray bias, DeviceArray c) {
    checkUsable("The bias", bias, device);
    if (Precision.of(bias) != Precision.of(c) || bias.length() != shape.n()) {
      throw new IllegalArgumentException(
          "The bias is an %s, but C is %s in an %s. Give one value of C's type for each column."
              .formatted(bias, shape.c(), c));
    }
  }

  @SuppressWarnings("ReferenceEquality")
  private static void checkUsable(String name, DeviceArray array, Device device) {
    if (Objects.requireNonNull(array, name).device() != device) {
      throw new IllegalArgumentException(
          name + " belongs to another Device. Take it from the one that this Blas was opened on.");
    }
    if (array.isClosed()) {
      throw new IllegalStateException(name + " is a closed array. Close it after its last use.");
    }
  }

  private static void checkFits(
      String name, DeviceArray array, Storage storage, Device device, Shape shape) {
    checkUsable(name, array, device);
    if (storage.leading() < storage.columns()) {
      throw new IllegalArgumentException(
          "For %s, %s is stored as %s. A leading dimension is at least the length of a stored row."
              .formatted(shape, name, storage));
    }
    if (array.length() < storage.extent()) {
      throw new IllegalArgumentException(
          "For %s, %s is stored as %s and needs %d elements, but it is an %s. Check the sizes."
              .formatted(shape, name, storage, storage.extent(), array));
    }
  }

  private static void checkApart(
      Shape shape,
      long addressC,
      Precision output,
      String name,
      Storage other,
      long address,
      Precision type) {
    if (shape.c().overlaps(addressC, output.bytes, other, address, type.bytes)) {
      throw new IllegalArgumentException(
          "C (%s) overlaps %s (%s), which starts %d bytes from it. Give C memory of its own."
              .formatted(shape.c(), name, other, address - addressC));
    }
  }
}

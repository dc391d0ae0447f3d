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
      Matmul matmul,
      DeviceArray a,
      DeviceArray b,
      @Nullable DeviceArray bias,
      DeviceArray c,
      PlanKey key) {
    Device device = stream.device();
    Shape shape = matmul.shape;
    checkFits("A", a, shape.a(), device, shape);
    checkFits("B", b, shape.b(), device, shape);
    checkFits("C", c, shape.c(), device, shape);
    Precision input = Precision.of(a);
    Precision inputB = Precision.of(b);
    Precision output = Precision.of(c);
    if (input != null && inputB != null && !input.multiplies(inputB)) {
      throw new IllegalArgumentException(
          "Cannot multiply an %s by an %s: their types differ. Convert one to the other's."
              .formatted(a, b));
    }
    if (input == null || output == null || inputB == null || !input.sumsInto(output)) {
      throw new IllegalArgumentException(
          ("Cannot multiply an %s by an %s into an %s. All must be floats, doubles, halves or"
                  + " bfloat16s, except that C may be floats for the last two. A and B may also be fp8 or"
                  + " bytes, with a C of halves, bfloat16s or floats, or for bytes of ints.")
              .formatted(a, b, c));
    }
    if (!shape.c().areMatricesApart()) {
      throw new IllegalArgumentException(
          "The results overlap one another: C is %s. Raise its stride.".formatted(shape.c()));
    }
    if (output == Precision.I32) {
      checkWholeNumbers(matmul);
    }
    Scales scales = matmul.scales;
    if (scales != null && input.bytes != 1) {
      throw new IllegalArgumentException(
          "Only fp8 and bytes take scales, not an %s. Use withAlpha instead.".formatted(a));
    }
    if (bias != null) {
      checkBias(device, shape, bias, c);
    }
    long addressA;
    long addressB;
    long addressC;
    long addressBias;
    long addressesOfScales = 0;
    try (StreamLoan loan = stream.lend()) {
      addressA = loan.address(a);
      addressB = loan.address(b);
      addressC = loan.address(c);
      addressBias = bias == null ? 0 : loan.address(bias);
      if (scales != null) {
        addressesOfScales =
            checkScales("The array of A's scales", scales.ofA(), shape.m(), loan, shape, c)
                | checkScales("The array of B's scales", scales.ofB(), shape.n(), loan, shape, c);
      }
    }
    checkApart(shape, addressC, output, "A", shape.a(), addressA, input);
    checkApart(shape, addressC, output, "B", shape.b(), addressB, input);
    if (bias != null) {
      checkApart(shape, addressC, output, "the bias", shape.bias(), addressBias, output);
    }

    key.shape = shape;
    key.input = input == Precision.F32 && shape.tf32() ? Precision.TF32 : input;
    key.inputB = input == inputB ? key.input : inputB;
    key.output = output;
    key.scales = scales == null ? Scales.Kind.NONE : scales.kind();
    key.areScalesAligned = addressesOfScales % 16 == 0;
    key.alignmentA = shape.a().alignment(addressA, input.bytes);
    key.alignmentB = shape.b().alignment(addressB, input.bytes);
    key.alignmentC = shape.c().alignment(addressC, output.bytes);
    key.alignmentBias = bias == null ? 0 : (int) Long.lowestOneBit(addressBias | 256);
  }

  private static void checkWholeNumbers(Matmul matmul) {
    if ((matmul.alpha != 0 && matmul.alpha != 1)
        || (matmul.beta != 0 && matmul.beta != 1)
        || matmul.scales != null
        || matmul.shape.activation() == Activation.GELU) {
      throw new IllegalArgumentException(
          "A C of ints is exact, so its alpha and beta are 0 or 1, and it takes neither scales nor"
              + " GELU. Give a C of floats, halves or bfloat16s for those.");
    }
  }

  /** Returns their address. */
  private static long checkScales(
      String name, DeviceArray scales, int count, StreamLoan loan, Shape shape, DeviceArray c) {
    checkUsable(name, scales, c.device());
    if (scales.length() != 1 && scales.length() != count) {
      throw new IllegalArgumentException(
          "%s is an %s, but the product has %s. Give 1 or %d."
              .formatted(name, scales, shape, count));
    }
    long address = loan.address(scales);
    int bytes = Objects.requireNonNull(Precision.of(c)).bytes;
    if (shape.c().overlaps(loan.address(c), bytes, address, scales.byteSize())) {
      throw new IllegalArgumentException(name + " overlaps C. Give C memory of its own.");
    }
    return address;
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

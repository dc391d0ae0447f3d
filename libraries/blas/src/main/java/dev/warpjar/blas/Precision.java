package dev.warpjar.blas;

import dev.warpjar.Device;
import dev.warpjar.DeviceArray;
import dev.warpjar.spi.toolkit.Gemm;
import org.jspecify.annotations.Nullable;

/**
 * The element type of an operand, and the arithmetic that goes with it. The kernels use the order.
 */
enum Precision {
  F32(Gemm.Element.F32, Gemm.Compute.F32, 4),
  TF32(Gemm.Element.F32, Gemm.Compute.TF32, 4),
  F16(Gemm.Element.F16, Gemm.Compute.F32, 2),
  BF16(Gemm.Element.BF16, Gemm.Compute.F32, 2),
  F64(Gemm.Element.F64, Gemm.Compute.F64, 8),
  E4M3(Gemm.Element.E4M3, Gemm.Compute.F32, 1),
  E5M2(Gemm.Element.E5M2, Gemm.Compute.F32, 1),
  I8(Gemm.Element.I8, Gemm.Compute.I32, 1),
  I32(Gemm.Element.I32, Gemm.Compute.I32, 4);

  final Gemm.Element element;
  final Gemm.Compute compute;
  final int bytes;

  Precision(Gemm.Element element, Gemm.Compute compute, int bytes) {
    this.element = element;
    this.compute = compute;
    this.bytes = bytes;
  }

  static @Nullable Precision of(DeviceArray array) {
    return switch (array) {
      case DeviceArray.OfFloat _ -> F32;
      case DeviceArray.OfHalf _ -> F16;
      case DeviceArray.OfBFloat16 _ -> BF16;
      case DeviceArray.OfDouble _ -> F64;
      case DeviceArray.OfE4m3 _ -> E4M3;
      case DeviceArray.OfE5m2 _ -> E5M2;
      case DeviceArray.OfByte _ -> I8;
      case DeviceArray.OfInt _ -> I32;
      default -> null;
    };
  }

  boolean isHalf() {
    return bytes == 2;
  }

  boolean isFloat8() {
    return this == E4M3 || this == E5M2;
  }

  boolean multiplies(Precision other) {
    return this == other || (isFloat8() && other.isFloat8());
  }

  /** Tells whether products of this type can be stored as another. */
  boolean sumsInto(Precision output) {
    return switch (this) {
      case F32, TF32, F64 -> output == this;
      case F16, BF16 -> output == this || output == F32;
      case E4M3, E5M2 -> output.isHalf() || output == F32;
      case I8 -> output.isHalf() || output == F32 || output == I32;
      case I32 -> false;
    };
  }

  /** Returns the number that the kernels know it by. */
  @SuppressWarnings("EnumOrdinal")
  int code() {
    return ordinal();
  }

  DeviceArray allocate(Device device, long length) {
    return switch (this) {
      case F32, TF32 -> device.allocateFloats(length);
      case F16 -> device.allocateHalves(length);
      case BF16 -> device.allocateBFloat16s(length);
      case F64 -> device.allocateDoubles(length);
      case E4M3 -> device.allocateE4m3s(length);
      case E5M2 -> device.allocateE5m2s(length);
      case I8 -> device.allocateBytes(length);
      case I32 -> device.allocateInts(length);
    };
  }
}

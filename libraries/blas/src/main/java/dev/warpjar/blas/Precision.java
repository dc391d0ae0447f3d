package dev.warpjar.blas;

import dev.warpjar.Device;
import dev.warpjar.DeviceArray;
import dev.warpjar.spi.toolkit.Gemm;
import org.jspecify.annotations.Nullable;

/** The element type of an operand, and the arithmetic that goes with it. */
enum Precision {
  F32(Gemm.Element.F32, Gemm.Compute.F32, 4),
  TF32(Gemm.Element.F32, Gemm.Compute.TF32, 4),
  F16(Gemm.Element.F16, Gemm.Compute.F32, 2),
  BF16(Gemm.Element.BF16, Gemm.Compute.F32, 2),
  F64(Gemm.Element.F64, Gemm.Compute.F64, 8);

  final Gemm.Element element;
  final Gemm.Compute compute;
  final int bytes;

  Precision(Gemm.Element element, Gemm.Compute compute, int bytes) {
    this.element = element;
    this.compute = compute;
    this.bytes = bytes;
  }

  static @Nullable Precision of(DeviceArray array) {
    if (array instanceof DeviceArray.OfFloat) {
      return F32;
    } else if (array instanceof DeviceArray.OfHalf) {
      return F16;
    } else if (array instanceof DeviceArray.OfBFloat16) {
      return BF16;
    }
    return array instanceof DeviceArray.OfDouble ? F64 : null;
  }

  boolean isHalf() {
    return bytes == 2;
  }

  DeviceArray allocate(Device device, long length) {
    return switch (this) {
      case F32, TF32 -> device.allocateFloats(length);
      case F16 -> device.allocateHalves(length);
      case BF16 -> device.allocateBFloat16s(length);
      case F64 -> device.allocateDoubles(length);
    };
  }
}

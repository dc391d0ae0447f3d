package dev.warpjar.algorithms;

import dev.warpjar.DeviceArray;
import org.jspecify.annotations.Nullable;

/** The types that the library can compare and add. */
enum Scalar {
  BYTE(1, Traits.SIGNED),
  SHORT(2, Traits.SIGNED),
  INT(4, Traits.SIGNED),
  LONG(8, Traits.SIGNED),
  HALF(2, Traits.FLOATING),
  BFLOAT16(2, Traits.FLOATING | Traits.BFLOAT),
  FLOAT(4, Traits.FLOATING),
  DOUBLE(8, Traits.FLOATING);

  final int bytes;
  final int traits;

  Scalar(int bytes, int traits) {
    this.bytes = bytes;
    this.traits = traits;
  }

  static @Nullable Scalar of(DeviceArray array) {
    return switch (array) {
      case DeviceArray.OfInt _ -> INT;
      case DeviceArray.OfFloat _ -> FLOAT;
      case DeviceArray.OfLong _ -> LONG;
      case DeviceArray.OfDouble _ -> DOUBLE;
      case DeviceArray.OfHalf _ -> HALF;
      case DeviceArray.OfBFloat16 _ -> BFLOAT16;
      case DeviceArray.OfShort _ -> SHORT;
      case DeviceArray.OfByte _ -> BYTE;
      default -> null;
    };
  }

  /** Returns the size of any array's elements. */
  static int bytesOf(DeviceArray array) {
    if (array instanceof DeviceArray.Of<?> structs) {
      return structs.type().byteSize();
    }
    Scalar type = of(array);
    return type == null ? 1 : type.bytes; // The rest are fp8.
  }

  /**
   * Tells whether an array's elements can be moved as words of this size. A struct may be less
   * aligned.
   */
  static boolean hasWordsOf(DeviceArray array, int bytes) {
    Scalar type = of(array);
    return type != null && type.bytes == bytes;
  }

  boolean isFloating() {
    return (traits & Traits.FLOATING) != 0;
  }

  int bits() {
    return bytes * Byte.SIZE;
  }
}

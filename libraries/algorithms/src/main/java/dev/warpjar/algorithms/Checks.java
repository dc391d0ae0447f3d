package dev.warpjar.algorithms;

import dev.warpjar.Device;
import dev.warpjar.DeviceArray;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** The checks of one call's arrays, which all come before anything is queued. */
final class Checks {
  private static final int MOST_ARRAYS = 6;

  private final String method;
  private final Device device;
  private final List<Use> uses = new ArrayList<>(MOST_ARRAYS);

  private record Use(String name, DeviceArray array, boolean isWritten) {}

  Checks(String method, Device device) {
    this.method = method;
    this.device = device;
  }

  Checks reads(String name, DeviceArray array) {
    return add(new Use(name, array, false), null);
  }

  Checks writes(String name, DeviceArray array) {
    return add(new Use(name, array, true), null);
  }

  /** Notes an output like an input that has been noted, which it may also be. */
  Checks replaces(String name, DeviceArray output, DeviceArray input) {
    return add(new Use(name, output, true), input)
        .isLike(name, output, input)
        .has(name, output, input.length());
  }

  /** As {@link #writes}, for an output that may be one of the inputs. */
  Checks mayOverwrite(String name, DeviceArray output, DeviceArray input) {
    return add(new Use(name, output, true), input);
  }

  @SuppressWarnings("ReferenceEquality")
  private Checks add(Use use, @Nullable DeviceArray mayBe) {
    if (Objects.requireNonNull(use.array, use.name).device() != device) {
      throw refusal(
          use.name
              + " belongs to another Device. Take it from the one that these Algorithms were opened on.");
    }
    if (use.array.isClosed()) {
      throw new IllegalStateException(
          "In %s, %s is a closed array. Close it after its last use.".formatted(method, use.name));
    }
    boolean isExcused = use.array == mayBe;
    for (Use earlier : uses) {
      if (isExcused && earlier.array == mayBe && !earlier.isWritten) {
        isExcused = false;
      } else if ((use.isWritten || earlier.isWritten) && use.array.overlaps(earlier.array)) {
        throw refusal(
            "%s overlaps %s. Give it memory of its own%s."
                .formatted(
                    use.name,
                    earlier.name,
                    earlier.array == mayBe ? ", or pass the same array to work in place" : ""));
      }
    }
    uses.add(use);
    return this;
  }

  Checks isLike(String name, DeviceArray array, DeviceArray model) {
    boolean isAlike = array.getClass() == model.getClass();
    if (array instanceof DeviceArray.Of<?> own && model instanceof DeviceArray.Of<?> other) {
      // Each area may have its own record for one struct.
      isAlike =
          own.type().byteSize() == other.type().byteSize()
              && own.type().toString().equals(other.type().toString());
    }
    if (!isAlike) {
      throw refusal(
          "%s is an %s, and comes from an %s. Give both one type.".formatted(name, array, model));
    }
    return this;
  }

  Checks has(String name, DeviceArray array, long length) {
    if (array.length() != length) {
      throw refusal(
          "%s is an %s, but must have %d. Allocate or slice it to that length."
              .formatted(name, array, length));
    }
    return this;
  }

  /** For an output whose length is known only on the device. */
  Checks hasRoom(String name, DeviceArray array, long length) {
    if (array.length() < length) {
      throw refusal(
          "%s is an %s, but may get %d. Give it the input's length."
              .formatted(name, array, length));
    }
    return this;
  }

  /** For an array of positions among so many elements. */
  Checks holdsPositions(String name, DeviceArray array, long among) {
    if (!(array instanceof DeviceArray.OfInt || array instanceof DeviceArray.OfLong)) {
      throw refusal("%s is an %s. Give ints or longs.".formatted(name, array));
    }
    if (array instanceof DeviceArray.OfInt && among > 1L << 31) {
      throw refusal(
          "%s is an %s, which cannot number %d elements. Give longs."
              .formatted(name, array, among));
    }
    return this;
  }

  /** Returns an array's type, which is a number of at least so many bytes. */
  Scalar number(String name, DeviceArray array, int leastBytes) {
    Scalar type = Scalar.of(array);
    if (type == null || type.bytes < leastBytes) {
      throw refusal(
          "%s is an %s. Give integers or floating-point numbers of %d to 64 bits."
              .formatted(name, array, leastBytes * Byte.SIZE));
    }
    return type;
  }

  IllegalArgumentException refusal(String cause) {
    return new IllegalArgumentException("In " + method + ", " + cause);
  }
}

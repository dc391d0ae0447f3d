package dev.warpjar.ptx;

/**
 * One parameter of a kernel.
 *
 * @param name the C++ name where it is known, else the name in PTX
 * @param typeName for people to read: {@code const float*} from C++, or {@code .u64} from PTX
 * @param kind which values it takes
 * @param sizeBytes its size by value, which is 8 for a pointer
 * @param alignmentBytes its own alignment, not that of what it points to
 */
public record KernelParameter(
    String name, String typeName, Kind kind, int sizeBytes, int alignmentBytes) {
  /** The most bytes that a kernel's parameters may take together. */
  public static final int MAX_TOTAL_BYTES = 32_764;

  /** Which values a parameter takes. Later releases may add constants. */
  public enum Kind {
    /** An integer. PTX alone cannot tell one of 8 bytes from a pointer. */
    INTEGER,
    /** A floating-point number. */
    FLOAT,
    /** A device address. */
    POINTER,
    /** Any value of the parameter's size: a struct, a vector, or PTX's untyped bits. */
    BYTES
  }

  /**
   * Checks the layout.
   *
   * @throws IllegalArgumentException if the size is not 1 to {@link #MAX_TOTAL_BYTES}, or the
   *     alignment is not a power of two within that
   */
  public KernelParameter {
    if (sizeBytes < 1 || sizeBytes > MAX_TOTAL_BYTES) {
      throw new IllegalArgumentException(
          "parameter %s has %d bytes, but a kernel takes 1 to %d: pass large data as an array"
              .formatted(name, sizeBytes, MAX_TOTAL_BYTES));
    }
    if (Integer.bitCount(alignmentBytes) != 1
        || alignmentBytes < 1
        || alignmentBytes > MAX_TOTAL_BYTES) {
      throw new IllegalArgumentException(
          "parameter %s is aligned to %d bytes: give a power of two up to 16384"
              .formatted(name, alignmentBytes));
    }
  }

  @Override
  public String toString() {
    return typeName + " " + name;
  }
}

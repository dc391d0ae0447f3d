package dev.warpjar.backend.fake.memory;

import java.util.List;

/**
 * The 128 bytes of a tensor map, whose layout CUDA leaves open. As on a GPU, zeros are a valid
 * start for {@code tensormap.replace}.
 */
public record TensorDescriptor(Page page) {
  public static final int BYTES = 128;
  public static final int MOST_DIMENSIONS = 5;

  /** The element types, as {@code tensormap.replace} numbers them. */
  public static final List<String> TYPES =
      List.of(
          "u8",
          "u16",
          "u32",
          "s32",
          "u64",
          "s64",
          "f16",
          "f32",
          "f32.ftz",
          "f64",
          "bf16",
          "tf32",
          "tf32.ftz");

  /** The fields, under their names in PTX. Those of each dimension lie side by side. */
  public enum Field {
    GLOBAL_ADDRESS(0, 8, 0),
    /** The number of dimensions less one. */
    RANK(8, 1, 0),
    ELEMTYPE(9, 1, 0),
    INTERLEAVE_LAYOUT(10, 1, 0),
    SWIZZLE_MODE(11, 1, 0),
    FILL_MODE(12, 1, 0),
    SWIZZLE_ATOMICITY(13, 1, 0),
    BOX_DIM(16, 4, 1),
    ELEMENT_STRIDE(36, 4, 1),
    GLOBAL_DIM(56, 4, 1),
    /** In bytes, from the second dimension. */
    GLOBAL_STRIDE(80, 8, 0);

    public final int bytes;
    private final int offset;
    private final int least;

    Field(int offset, int bytes, int least) {
      this.offset = offset;
      this.bytes = bytes;
      this.least = least;
    }

    public int offsetOf(int dimension) {
      return offset + dimension * bytes;
    }

    public long encode(long value) {
      return value - least;
    }
  }

  public static TensorDescriptor ofZeros() {
    return new TensorDescriptor(new Page(Space.LOCAL, 0, BYTES));
  }

  public long get(Field field, int dimension) {
    return (page.get(field.offsetOf(dimension), field.bytes) & Page.lowBytes(field.bytes))
        + field.least;
  }

  public void set(Field field, int dimension, long value) {
    page.put(field.offsetOf(dimension), field.bytes, field.encode(value));
  }

  public int rank() {
    return (int) get(Field.RANK, 0) + 1;
  }

  public String type() {
    return TYPES.get((int) get(Field.ELEMTYPE, 0));
  }

  public int elementBytes() {
    return type().equals("u8") ? 1 : type().contains("16") ? 2 : type().contains("32") ? 4 : 8;
  }

  /** Returns the bytes within which it swizzles. 16 changes nothing. */
  public int spanBytes() {
    return Swizzle.PIECE_BYTES << get(Field.SWIZZLE_MODE, 0);
  }

  public int rowBytes() {
    return (int) get(Field.BOX_DIM, 0) * elementBytes();
  }

  /** Tells whether the hardware takes this map. */
  public boolean isValid() {
    if (rank() > MOST_DIMENSIONS
        || get(Field.ELEMTYPE, 0) >= TYPES.size()
        || get(Field.SWIZZLE_MODE, 0) > 3
        || get(Field.FILL_MODE, 0) > 1) {
      return false;
    }
    long misaligned = get(Field.GLOBAL_ADDRESS, 0) | rowBytes();
    for (int i = 0; i < rank(); i++) {
      long stride = i == 0 ? 0 : get(Field.GLOBAL_STRIDE, i - 1);
      misaligned |= stride;
      if (get(Field.BOX_DIM, i) > 256 || get(Field.ELEMENT_STRIDE, i) > 8 || stride >>> 40 != 0) {
        return false;
      }
    }
    return misaligned % Swizzle.PIECE_BYTES == 0
        && (get(Field.SWIZZLE_MODE, 0) == 0 || rowBytes() <= spanBytes());
  }
}

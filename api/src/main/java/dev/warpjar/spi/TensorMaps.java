package dev.warpjar.spi;

/** The optional feature of describing tensors to the tensor memory accelerator. */
public interface TensorMaps {
  /** The size of a {@code CUtensorMap}. */
  int BYTES = 128;

  /**
   * A tiled tensor that is not interleaved. Each array has one number for each dimension, innermost
   * first.
   *
   * @param dataType a {@code CUtensorMapDataType}
   * @param strides in bytes. The first is the size of an element, which CUDA does not take
   * @param steps CUDA's {@code elementStrides}. The first is 1
   * @param swizzle a {@code CUtensorMapSwizzle}
   * @param l2Promotion a {@code CUtensorMapL2promotion}
   */
  @SuppressWarnings("ArrayRecordComponent") // They are never compared.
  record Tiled(
      int dataType,
      long address,
      long[] sizes,
      long[] strides,
      long[] box,
      long[] steps,
      int swizzle,
      int l2Promotion,
      boolean fillsWithNan) {}

  /**
   * Returns a map's {@link #BYTES} bytes, or fails with {@code INVALID_VALUE}: {@code
   * cuTensorMapEncodeTiled}.
   */
  byte[] encodeTiled(long context, Tiled tensor);
}

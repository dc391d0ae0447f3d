package dev.warpjar.blas;

/**
 * How a batch of matrices lies in an array, in elements.
 *
 * @param rows as stored, before any transpose
 */
record Storage(int rows, int columns, boolean transposed, int leading, int count, long stride) {
  /** Returns the elements from the first to just past the last, or the largest long. */
  long extent() {
    if (rows == 0 || columns == 0 || count == 0) {
      return 0;
    }
    long one = extentOfOne();
    return count > 1 && stride > (Long.MAX_VALUE - one) / (count - 1)
        ? Long.MAX_VALUE
        : (count - 1) * stride + one;
  }

  private long extentOfOne() {
    return (rows - 1L) * leading + columns;
  }

  /** Tells whether the matrices follow one another, or lie side by side as attention heads do. */
  boolean areMatricesApart() {
    return count <= 1
        || extent() == 0
        || stride >= extentOfOne()
        || (stride >= columns && (count - 1) * stride + columns <= leading);
  }

  /**
   * Tells whether this may share a byte with another operand. Blocks of one larger matrix are told
   * apart by their columns; any other interleaving counts as overlap.
   */
  boolean overlaps(long address, int bytes, Storage other, long otherAddress, int otherBytes) {
    long end = address + extent() * bytes;
    long otherEnd = otherAddress + other.extent() * otherBytes;
    if (Math.max(address, otherAddress) >= Math.min(end, otherEnd)) {
      return false;
    }
    long pitch = (long) leading * bytes;
    if (!other.keepsItsColumns(pitch, otherBytes) || !keepsItsColumns(pitch, bytes)) {
      return true;
    }
    long otherStart = Math.floorMod(otherAddress - address, pitch);
    return otherStart < (long) columns * bytes
        || otherStart + (long) other.columns * otherBytes > pitch;
  }

  /** Tells whether a run of bytes lies anywhere between this one's first and last. */
  boolean overlaps(long address, int bytes, long runAddress, long runBytes) {
    return Math.max(address, runAddress)
        < Math.min(address + extent() * bytes, runAddress + runBytes);
  }

  private boolean keepsItsColumns(long pitch, int bytes) {
    return (rows == 1 || (long) leading * bytes == pitch) && stride * bytes % pitch == 0;
  }

  /** Returns the largest power of two, up to 256, that divides the address of every row. */
  int alignment(long address, int bytes) {
    return (int) Long.lowestOneBit(address | (long) leading * bytes | stride * bytes | 256);
  }

  @Override
  public String toString() {
    return (count == 1 ? "" : count + " matrices of ")
        + (rows + " x " + columns)
        + (leading == columns ? "" : ", leading dimension " + leading)
        + (count <= 1 ? "" : ", stride " + stride);
  }
}

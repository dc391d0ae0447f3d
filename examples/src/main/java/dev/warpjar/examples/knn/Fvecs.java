package dev.warpjar.examples.knn;

import static java.lang.foreign.ValueLayout.JAVA_FLOAT_UNALIGNED;
import static java.lang.foreign.ValueLayout.JAVA_INT_UNALIGNED;

import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;

/**
 * Vectors in the .fvecs format: each is its dimension as an int, then that many floats, all
 * little-endian like every CUDA host.
 *
 * @param name what messages call them
 * @param dimension that of the first vector, or 0 if there is none
 * @param firstIndex the number of vectors that come before these in their file
 */
public record Fvecs(String name, MemorySegment records, int dimension, long firstIndex) {
  /** The largest dimension. A file that claims more is taken to be in another format. */
  public static final int MAX_DIMENSION = 1 << 20;

  /**
   * Maps a file of any size, for as long as the arena lives. The search reads it from several
   * threads, so the arena should not be a confined one.
   *
   * @throws IOException if it cannot be read
   * @throws IllegalArgumentException if it is truncated or in another format
   */
  public static Fvecs map(Path file, Arena arena) throws IOException {
    if (!Files.isRegularFile(file) || !Files.isReadable(file)) {
      throw new IOException(
          file
              + (Files.exists(file) ? " is not a readable file." : " does not exist.")
              + " Check the path.");
    }
    try (FileChannel channel = FileChannel.open(file)) {
      return of(
          file.toString(), channel.map(FileChannel.MapMode.READ_ONLY, 0, channel.size(), arena));
    }
  }

  /** As {@link #map}, for records that are in memory already. */
  public static Fvecs of(String name, MemorySegment records) {
    if (records.byteSize() == 0) {
      return new Fvecs(name, records, 0, 0);
    }
    if (records.byteSize() < Integer.BYTES) {
      throw new IllegalArgumentException(
          name + " is truncated: it ends within the first dimension. Copy or write it again.");
    }
    int dimension = records.get(JAVA_INT_UNALIGNED, 0);
    if (dimension < 1 || dimension > MAX_DIMENSION) {
      throw new IllegalArgumentException(
          "%s is not an .fvecs file: it starts with %d, not with a dimension from 1 to %d. Convert it."
              .formatted(name, dimension, MAX_DIMENSION));
    }
    Fvecs vectors = new Fvecs(name, records, dimension, 0);
    long spare = records.byteSize() % vectors.recordBytes();
    if (spare != 0) {
      // A vector of another dimension has the same symptom.
      for (long i = 0; i * vectors.recordBytes() + Integer.BYTES <= records.byteSize(); i++) {
        vectors.checkDimension(i);
      }
      throw new IllegalArgumentException(
          "%s is truncated: vector %d has %d of its %d bytes. Copy or write it again."
              .formatted(name, vectors.count(), spare, vectors.recordBytes()));
    }
    return vectors;
  }

  /** Returns the number of vectors. */
  public long count() {
    return records.byteSize() / recordBytes();
  }

  /** Returns up to this many vectors, which keep their indices. */
  public Fvecs slice(long from, long atMost) {
    long count = Math.min(atMost, count() - from);
    MemorySegment part = records.asSlice(from * recordBytes(), count * recordBytes());
    return new Fvecs(name, part, dimension, firstIndex + from);
  }

  long recordBytes() {
    return Float.BYTES * (dimension + 1L);
  }

  /** Throws if a vector, counted from the first of these, has no distance from the others. */
  void check(long vector) {
    checkDimension(vector);
    for (int i = 1; i <= dimension; i++) {
      float value = records.getAtIndex(JAVA_FLOAT_UNALIGNED, vector * (dimension + 1) + i);
      if (!Float.isFinite(value)) {
        throw new IllegalArgumentException(
            "Vector %d of %s holds %s, so it has no distance. Mend it or leave it out."
                .formatted(firstIndex + vector, name, value));
      }
    }
  }

  private void checkDimension(long vector) {
    int own = records.get(JAVA_INT_UNALIGNED, vector * recordBytes());
    if (own != dimension) {
      throw new IllegalArgumentException(
          "Vector %d of %s has dimension %d, but the first has %d. All must have the same."
              .formatted(firstIndex + vector, name, own, dimension));
    }
  }
}

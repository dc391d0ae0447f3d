package dev.warpjar.examples.knn;

import static java.lang.foreign.ValueLayout.JAVA_FLOAT_UNALIGNED;
import static java.lang.foreign.ValueLayout.JAVA_INT_UNALIGNED;

import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.regex.Pattern;

/**
 * Vectors in the .fvecs format: each is its dimension as an int, then that many floats, all
 * little-endian like every CUDA host.
 *
 * @param name what messages call them
 * @param dimension that of the first vector, or 0 if there is none
 * @param firstIndex the number of vectors that come before these in their file
 */
public record Fvecs(String name, MemorySegment records, int dimension, long firstIndex)
    implements VectorSet {
  /** The largest dimension. A file that claims more is taken to be in another format. */
  public static final int MAX_DIMENSION = 1 << 20;

  /** Data sets come with such files, and their bytes can pass for floats or for a cut file. */
  private static final Pattern OTHER_FORMAT =
      Pattern.compile("(?i)\\.(ivecs|bvecs|fbin|ibin|u8bin|i8bin|gz)$");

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
          Files.exists(file)
              ? file + " is not a readable file. Check the path; a pipe cannot be mapped."
              : file + " does not exist. Check the path.");
    }
    try (FileChannel channel = FileChannel.open(file)) {
      return of(
          file.toString(), channel.map(FileChannel.MapMode.READ_ONLY, 0, channel.size(), arena));
    }
  }

  /** As {@link #map}, for records that are in memory already. */
  public static Fvecs of(String name, MemorySegment records) {
    IntReader<RuntimeException> file = offset -> records.get(JAVA_INT_UNALIGNED, offset);
    return new Fvecs(name, records, dimensionOf(name, records.byteSize(), file), 0);
  }

  /** Reads the little-endian int at an offset of a file. */
  @FunctionalInterface
  public interface IntReader<E extends Exception> {
    int read(long offset) throws E;
  }

  /**
   * Returns a file's dimension, or 0 if it is empty. It takes two reads to see that the file ends
   * with a whole vector of that dimension, and at most 64 to say why not.
   *
   * @throws IllegalArgumentException if it is truncated or in another format
   */
  public static <E extends Exception> int dimensionOf(String name, long byteSize, IntReader<E> file)
      throws E {
    if (OTHER_FORMAT.matcher(name).find()) {
      throw new IllegalArgumentException(
          name + " is not an .fvecs file, by its name. Unpack or convert it, or else rename it.");
    }
    if (byteSize == 0) {
      return 0;
    }
    if (byteSize < Integer.BYTES) {
      throw new IllegalArgumentException(
          name + " is truncated: it ends within the first dimension. Copy or write it again.");
    }
    int dimension = file.read(0);
    if (dimension < 1 || dimension > MAX_DIMENSION) {
      throw new IllegalArgumentException(
          "%s is not an .fvecs file: it starts with %d, not with a dimension from 1 to %d. Convert it."
              .formatted(name, dimension, MAX_DIMENSION));
    }
    long recordBytes = recordBytes(dimension);
    long last = (byteSize - Integer.BYTES) / recordBytes;
    if (file.read(last * recordBytes) != dimension) {
      // A vector of another dimension puts those after it out of step.
      long good = 0;
      long bad = last;
      while (bad - good > 1) {
        long middle = (good + bad) / 2;
        if (file.read(middle * recordBytes) == dimension) {
          good = middle;
        } else {
          bad = middle;
        }
      }
      throw otherDimension(name, bad, file.read(bad * recordBytes), dimension);
    }
    if (byteSize % recordBytes != 0) {
      throw new IllegalArgumentException(
          "%s is truncated: vector %d has %d of its %d bytes. Copy or write it again."
              .formatted(name, byteSize / recordBytes, byteSize % recordBytes, recordBytes));
    }
    return dimension;
  }

  /** Returns the bytes that a vector takes in a file. */
  public static long recordBytes(int dimension) {
    return Float.BYTES * (dimension + 1L);
  }

  @Override
  public long count() {
    return records.byteSize() / recordBytes();
  }

  /** Returns up to this many vectors, which keep their indices. */
  public Fvecs slice(long from, long atMost) {
    long count = Math.min(atMost, count() - from);
    MemorySegment part = records.asSlice(from * recordBytes(), count * recordBytes());
    return new Fvecs(name, part, dimension, firstIndex + from);
  }

  private long recordBytes() {
    return recordBytes(dimension);
  }

  /**
   * Reads every vector on the host.
   *
   * @throws IllegalArgumentException naming the first that has another dimension or is not finite
   */
  public void check() {
    for (long vector = 0, count = count(); vector < count; vector++) {
      check(vector);
    }
  }

  /** Throws if a vector, counted from the first of these, has no distance from the others. */
  void check(long vector) {
    int own = records.get(JAVA_INT_UNALIGNED, vector * recordBytes());
    if (own != dimension) {
      throw otherDimension(name, firstIndex + vector, own, dimension);
    }
    for (int i = 1; i <= dimension; i++) {
      float value = records.getAtIndex(JAVA_FLOAT_UNALIGNED, vector * (dimension + 1) + i);
      if (!Float.isFinite(value)) {
        throw new IllegalArgumentException(
            "Vector %d of %s holds %s, so it has no distance. Mend it or leave it out."
                .formatted(firstIndex + vector, name, value));
      }
    }
  }

  private static IllegalArgumentException otherDimension(
      String name, long vector, int own, int first) {
    return new IllegalArgumentException(
        "Vector %d of %s has dimension %d, but the first has %d. All must have the same."
            .formatted(vector, name, own, first));
  }
}

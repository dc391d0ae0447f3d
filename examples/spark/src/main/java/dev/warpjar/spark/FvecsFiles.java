package dev.warpjar.spark;

import dev.warpjar.examples.knn.Fvecs;
import dev.warpjar.examples.knn.VectorSet;
import java.io.IOException;
import java.io.Serializable;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FSDataInputStream;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;

/** The vectors of .fvecs files on a Hadoop file system, numbered on from one file to the next. */
record FvecsFiles(String name, int dimension, long count, List<File> files)
    implements VectorSet, Serializable {
  record File(Path path, long firstIndex, long count) implements Serializable {}

  /**
   * Lists a file, a folder or a glob in the order of the paths, and checks how each file starts and
   * ends.
   *
   * @throws IllegalArgumentException naming a file that is truncated or has another dimension
   */
  static FvecsFiles list(String name, Configuration hadoop) throws IOException {
    Path path = new Path(name);
    FileSystem system = path.getFileSystem(hadoop);
    List<File> files = new ArrayList<>();
    int dimension = 0;
    long count = 0;
    for (FileStatus file : matches(system, path)) {
      int own = dimensionOf(system, file);
      if (own == 0) {
        continue;
      }
      if (dimension != 0 && own != dimension) {
        throw new IllegalArgumentException(
            "The dimensions differ: %s has %d and %s has %d. All must have the same."
                .formatted(files.getFirst().path(), dimension, file.getPath(), own));
      }
      dimension = own;
      files.add(new File(file.getPath(), count, file.getLen() / Fvecs.recordBytes(own)));
      count += files.getLast().count();
    }
    return new FvecsFiles(name, dimension, count, List.copyOf(files));
  }

  private static List<FileStatus> matches(FileSystem system, Path path) throws IOException {
    FileStatus[] named =
        system.exists(path)
            ? new FileStatus[] {system.getFileStatus(path)}
            : system.globStatus(path, FvecsFiles::isData);
    if (named == null || named.length == 0) {
      throw new IOException(system.makeQualified(path) + " does not exist. Check the path.");
    }
    List<FileStatus> found = new ArrayList<>();
    for (FileStatus match : named) {
      found.addAll(
          match.isDirectory()
              ? Arrays.asList(system.listStatus(match.getPath(), FvecsFiles::isData))
              : List.of(match));
    }
    if (found.isEmpty()) {
      throw new IOException(system.makeQualified(path) + " holds no files. Check the path.");
    }
    found.sort(Comparator.comparing(file -> file.getPath().toString()));
    return found;
  }

  /** Hadoop's jobs leave markers and checksums beside their output. */
  private static boolean isData(Path path) {
    return !path.getName().startsWith("_") && !path.getName().startsWith(".");
  }

  private static int dimensionOf(FileSystem system, FileStatus file) throws IOException {
    if (file.isDirectory()) {
      throw new IOException(
          file.getPath() + " is a folder within a folder. Name the files with a glob instead.");
    }
    try (FSDataInputStream in = system.open(file.getPath())) {
      return Fvecs.dimensionOf(
          file.getPath().toString(),
          file.getLen(),
          offset -> {
            in.seek(offset);
            return Integer.reverseBytes(in.readInt());
          });
    }
  }

  long recordBytes() {
    return Fvecs.recordBytes(dimension);
  }

  /**
   * Reads up to this many vectors into the heap. They keep their indices.
   *
   * @throws FaultyVectorException with the file, and the vector's place in that file
   */
  Fvecs read(long from, int atMost, Configuration hadoop)
      throws IOException, FaultyVectorException {
    long to = Math.min(from + atMost, count);
    byte[] records = new byte[Math.toIntExact((to - from) * recordBytes())];
    Fvecs vectors = new Fvecs(name, MemorySegment.ofArray(records), dimension, from);
    for (File file : files) {
      long start = Math.max(from, file.firstIndex());
      long length = Math.min(to, file.firstIndex() + file.count()) - start;
      if (length <= 0) {
        continue;
      }
      long inFile = start - file.firstIndex();
      try (FSDataInputStream in = file.path().getFileSystem(hadoop).open(file.path())) {
        in.seek(inFile * recordBytes());
        in.readFully(
            records, (int) ((start - from) * recordBytes()), (int) (length * recordBytes()));
      }
      MemorySegment own = vectors.slice(start - from, length).records();
      try {
        new Fvecs(file.path().toString(), own, dimension, inFile).check();
      } catch (IllegalArgumentException e) {
        throw new FaultyVectorException(e);
      }
    }
    return vectors;
  }
}

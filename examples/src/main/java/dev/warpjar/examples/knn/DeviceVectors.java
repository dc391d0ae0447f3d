package dev.warpjar.examples.knn;

import dev.warpjar.Device;
import dev.warpjar.DeviceArray;
import dev.warpjar.DeviceStream;
import dev.warpjar.Launch;
import dev.warpjar.examples.kernels.Nearest;

/** Room on the device for part of a file: its vectors as a matrix, and their squared lengths. */
final class DeviceVectors implements AutoCloseable {
  private static final long NONE = Long.MAX_VALUE;

  final DeviceArray.OfFloat matrix;
  final DeviceArray.OfFloat norms;

  private final Fvecs all;
  private final DeviceArray.OfLong firstFaulty;
  private final DeviceArray.OfFloat memory;

  DeviceVectors(Device gpu, Fvecs all, int capacity) {
    // One allocation, so that running out of memory leaks nothing. 64 floats are 256 bytes.
    long matrixLength = Math.ceilDiv((long) capacity * all.dimension(), 64) * 64;
    long normsLength = Math.ceilDiv(capacity, 64) * 64L;
    this.all = all;
    this.memory = gpu.allocateFloats(matrixLength + normsLength + 2);
    this.matrix = memory.slice(0, matrixLength);
    this.norms = memory.slice(matrixLength, normsLength);
    this.firstFaulty = memory.slice(matrixLength + normsLength, 2).asLongs();
    firstFaulty.copyFrom(new long[] {NONE});
  }

  /** Copies a part now, while the stream works, and queues its unpacking behind that work. */
  void load(Fvecs part, Nearest kernels, DeviceStream stream) {
    try (DeviceArray.OfByte records = stream.device().upload(part.records())) {
      int count = (int) part.count();
      Launch warpEach = Launch.over(32L * count).on(stream);
      kernels.unpack(
          warpEach,
          records.asInts(),
          count,
          all.dimension(),
          part.firstIndex(),
          matrix,
          norms,
          firstFaulty);
    }
  }

  /** Waits for the stream, and throws if a part had a faulty vector. */
  void check() {
    long index = firstFaulty.toArray()[0];
    if (index != NONE) {
      all.check(index - all.firstIndex());
    }
  }

  @Override
  public void close() {
    memory.close();
  }
}

package dev.warpjar;

import dev.warpjar.runtime.copy.QueuedCopies;
import dev.warpjar.runtime.copy.StrictDownloads;
import dev.warpjar.runtime.memory.Region;
import dev.warpjar.spi.RowCopies.Shape;
import java.lang.foreign.MemorySegment;

/**
 * Evenly spaced rows of an array, such as a block of a matrix or of an image, for copies in two
 * dimensions. A stride is the distance from one row's start to the next's, in elements.
 *
 * <p>The copies wait or are queued as those of {@link DeviceArray} are. Host memory that is too
 * short, or a stride shorter than a row, is an {@link IllegalArgumentException}.
 */
public final class DeviceRows {
  private final DeviceArray array;
  private final long count;
  private final long length;
  private final long stride;

  DeviceRows(DeviceArray array, long count, long length, long stride) {
    this.array = array;
    this.count = count;
    this.length = length;
    this.stride = stride;
    checkFit("array", array.length(), stride);
  }

  /** Overwrites the rows with those of host memory of any kind. */
  public void copyFrom(MemorySegment source, long sourceStride) {
    array.device().copies.upload(source, region(), fromHost(source.byteSize(), sourceStride));
  }

  /** Reads the rows into host memory of any kind, and leaves what lies between them alone. */
  public void copyTo(MemorySegment destination, long destinationStride) {
    Shape shape = toHost(destination.byteSize(), destinationStride);
    array.device().copies.download(region(), destination, shape);
    StrictDownloads.check(null, region(), shape, array.element.bytes());
  }

  /** Queues a copy from pinned memory. */
  public void copyFrom(PinnedBuffer source, long sourceStride, DeviceStream stream) {
    Shape shape = fromHost(source.byteSize(), sourceStride);
    QueuedCopies.toDevice(stream.queue, source.openRange(), region(), shape);
  }

  /** Queues a copy to pinned memory. */
  public void copyTo(PinnedBuffer destination, long destinationStride, DeviceStream stream) {
    Shape shape = toHost(destination.byteSize(), destinationStride);
    QueuedCopies.toHost(stream.queue, region(), destination.openRange(), shape);
    StrictDownloads.check(stream.queue, region(), shape, array.element.bytes());
  }

  /**
   * Queues a copy to other rows on the same device.
   *
   * @throws IllegalArgumentException if the two differ in type, count or length, or overlap
   */
  public void copyTo(DeviceRows destination, DeviceStream stream) {
    if (!destination.array.element.isSameAs(array.element)
        || destination.count != count
        || destination.length != length) {
      throw new IllegalArgumentException(
          "Cannot copy %s to %s. Give both one type, count and length."
              .formatted(this, destination));
    }
    QueuedCopies.onDevice(
        stream.queue, region(), destination.region(), shape(stride, destination.stride));
  }

  private Shape fromHost(long hostBytes, long hostStride) {
    checkFit("host memory", hostBytes / array.element.bytes(), hostStride);
    return shape(hostStride, stride);
  }

  private Shape toHost(long hostBytes, long hostStride) {
    checkFit("host memory", hostBytes / array.element.bytes(), hostStride);
    return shape(stride, hostStride);
  }

  private Shape shape(long sourceStride, long destinationStride) {
    return new Shape(
        count, length * array.element.bytes(), pitch(sourceStride), pitch(destinationStride));
  }

  // A lone row's stride is never multiplied by anything, and so can be any number.
  private long pitch(long elements) {
    return (count > 1 ? elements : length) * array.element.bytes();
  }

  private Region region() {
    long span = isEmpty() ? 0 : (count - 1) * stride + length;
    return array.view.openRegion().slice(0, span * array.element.bytes());
  }

  private boolean isEmpty() {
    return count == 0 || length == 0;
  }

  private void checkFit(String where, long elements, long spacing) {
    if (count < 0 || length < 0 || spacing < length) {
      throw new IllegalArgumentException(
          "There cannot be %s, %d apart. Give a stride of at least a row's length, and no negatives."
              .formatted(this, spacing));
    }
    if (!isEmpty() && (length > elements || count - 1 > (elements - length) / spacing)) {
      throw new IllegalArgumentException(
          "The %s has %d elements, too few for %s, %d apart. Check the count and the stride."
              .formatted(where, elements, this, spacing));
    }
  }

  @Override
  public String toString() {
    return count + " rows of " + length + " " + array.element.plural();
  }
}

package dev.warpjar;

import dev.warpjar.runtime.Allocation;
import dev.warpjar.runtime.Region;
import java.lang.foreign.MemorySegment;
import org.jspecify.annotations.Nullable;

/** The untyped part of a {@link DeviceArray}: a range of memory, which it may or may not own. */
final class ArrayView {
  private final Device device;
  private final Region region;
  private final @Nullable Allocation owned;
  private volatile boolean closed;

  ArrayView(Device device, Region region, @Nullable Allocation owned) {
    this.device = device;
    this.region = region;
    this.owned = owned;
  }

  Device device() {
    return device;
  }

  Region region() {
    return region;
  }

  boolean isClosedItself() {
    return closed;
  }

  Region openRegion() {
    region.checkUsable();
    if (closed) {
      throw Region.closedError();
    }
    return region;
  }

  ArrayView slice(long offset, long length, Element element) {
    long available = region.bytes() / element.bytes;
    if (offset < 0 || length < 0 || length > available - offset) {
      throw new IndexOutOfBoundsException(
          "A slice of %d elements from %d does not fit an array of %d. Give a length, not an end."
              .formatted(length, offset, available));
    }
    return new ArrayView(
        device, openRegion().slice(offset * element.bytes, length * element.bytes), null);
  }

  ArrayView as(Element element) {
    if ((region.address() | region.bytes()) % element.bytes != 0) {
      throw new IllegalArgumentException(
          "This array of %d bytes cannot be viewed as %s: slice it to start and end at multiples of %d."
              .formatted(region.bytes(), element.plural, element.bytes));
    }
    return new ArrayView(device, openRegion(), null);
  }

  void upload(MemorySegment source) {
    device.staging.upload(source, matching(source));
  }

  void download(MemorySegment destination) {
    if (destination.isReadOnly()) {
      throw new IllegalArgumentException("The destination is read-only. Pass a writable segment.");
    }
    device.staging.download(matching(destination), destination);
  }

  private Region matching(MemorySegment host) {
    Region open = openRegion();
    if (host.byteSize() != open.bytes()) {
      throw new IllegalArgumentException(
          "The host memory has %d bytes and the device array %d. Slice the longer one."
              .formatted(host.byteSize(), open.bytes()));
    }
    return open;
  }

  void close() {
    closed = true;
    if (owned != null) {
      owned.close();
    }
  }
}

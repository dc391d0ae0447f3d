package dev.warpjar;

import dev.warpjar.runtime.memory.Region;
import java.lang.ref.Reference;

/** The untyped part of a {@link DeviceArray}: a range of memory, which it may or may not own. */
final class ArrayView {
  private final Device device;
  private final Region region;
  private final boolean owner;
  private volatile boolean closed;

  ArrayView(Device device, Region region, boolean owner) {
    this.device = device;
    this.region = region;
    this.owner = owner;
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
    long available = region.bytes() / element.bytes();
    if (offset < 0 || length < 0 || length > available - offset) {
      throw new IndexOutOfBoundsException(
          "A slice of %d elements from %d does not fit an array of %d. Give a length, not an end."
              .formatted(length, offset, available));
    }
    return new ArrayView(
        device, openRegion().slice(offset * element.bytes(), length * element.bytes()), false);
  }

  ArrayView as(Element element) {
    return as(element, element.bytes());
  }

  ArrayView as(Element element, int alignment) {
    if (region.address() % alignment != 0 || region.bytes() % element.bytes() != 0) {
      throw new IllegalArgumentException(
          "This array of %d bytes cannot be viewed as %s: slice it to start and end at multiples of %d."
              .formatted(region.bytes(), element.plural(), element.bytes()));
    }
    return new ArrayView(device, openRegion(), false);
  }

  /** Returns the region, for a copy with host memory of this size. */
  Region matching(long hostBytes) {
    Region open = openRegion();
    if (hostBytes != open.bytes()) {
      throw new IllegalArgumentException(
          "The host memory has %d bytes and the device array %d. Slice the longer one."
              .formatted(hostBytes, open.bytes()));
    }
    return open;
  }

  void close() {
    if (owner) {
      try {
        region.owner.close();
      } finally {
        Reference.reachabilityFence(this); // Or it could be reported as lost on its way here.
      }
    } else {
      closed = true;
    }
  }
}

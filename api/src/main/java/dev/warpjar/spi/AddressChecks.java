package dev.warpjar.spi;

/**
 * The optional feature of telling a device's addresses from others, before a kernel faults on one.
 */
public interface AddressChecks {
  /**
   * Tells whether the context's kernels can reach the byte at an address, which may be any number:
   * {@code cuPointerGetAttribute} with {@code CU_POINTER_ATTRIBUTE_DEVICE_POINTER}.
   */
  boolean isDeviceAddress(long context, long address);
}

package dev.warpjar.backend.fake.driver;

import dev.warpjar.backend.fake.memory.Allocation;
import dev.warpjar.spi.AddressChecks;
import dev.warpjar.spi.PeerCopies;

/**
 * The optional features that concern memory from elsewhere. All devices share one address space.
 */
record ForeignMemory(FakeDriver driver) implements PeerCopies, AddressChecks {
  @Override
  public void copyFromPeer(
      long context, long stream, long destination, long sourceContext, long source, long bytes) {
    String call = "cuMemcpyPeerAsync";
    driver.usable(sourceContext, call);
    driver.enqueue(context, stream, call, Copies.onDevice(destination, source, bytes));
  }

  @Override
  public boolean isDeviceAddress(long context, long address) {
    driver.usable(context, "cuPointerGetAttribute");
    Allocation array = driver.addresses.near(address);
    return array != null && array.holds(address, 1);
  }
}

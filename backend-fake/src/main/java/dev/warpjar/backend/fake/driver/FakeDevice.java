package dev.warpjar.backend.fake.driver;

import dev.warpjar.backend.fake.machine.Fault;
import dev.warpjar.backend.fake.machine.Machine;
import dev.warpjar.backend.fake.memory.Allocation;
import dev.warpjar.backend.fake.memory.HeapBudget;
import dev.warpjar.model.DriverCodes;
import dev.warpjar.model.DriverException;
import java.util.HashSet;
import java.util.Set;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** One simulated GPU: the memory that it has given out, and the fault that has stopped it. */
final class FakeDevice {
  private static final int ALLOCATION_UNIT = 512;

  final UUID uuid = UUID.randomUUID();
  final Machine machine;
  final FakeLimits limits;

  private final Set<Allocation> allocations = new HashSet<>();
  private long usedBytes;
  private volatile @Nullable Failure failure;

  private record Failure(int code, String detail) {}

  FakeDevice(Machine machine) {
    this.machine = machine;
    limits = new FakeLimits(machine, this::freeBytes);
  }

  synchronized long freeBytes() {
    return Math.max(0, machine.profile().memoryBytes() - usedBytes);
  }

  synchronized Allocation allocate(long bytes, Allocation.Origin origin, String name, String call) {
    Allocation allocation =
        bytes > freeBytes() ? null : machine.addresses().allocate(bytes, origin, name);
    if (allocation == null) {
      throw new DriverException(DriverCodes.OUT_OF_MEMORY, call, "");
    }
    allocations.add(allocation);
    usedBytes += charged(allocation);
    return allocation;
  }

  /** Returns the live block of this device that the host was given at an address. */
  synchronized Allocation block(long address, String call) {
    Allocation block = machine.addresses().near(address);
    if (block == null
        || block.address != address
        || block.origin != Allocation.Origin.HOST
        || !allocations.contains(block)) {
      throw new DriverException(
          DriverCodes.INVALID_VALUE, call, "this device has allocated no block at that address");
    }
    return block;
  }

  synchronized void free(Allocation allocation) {
    if (allocations.remove(allocation)) {
      usedBytes -= charged(allocation);
      allocation.free();
    }
  }

  private static long charged(Allocation allocation) {
    return Math.ceilDiv(allocation.size, ALLOCATION_UNIT) * ALLOCATION_UNIT;
  }

  boolean isFaulted() {
    return failure != null;
  }

  /** Throws the device's fault, if it has one, as the result of a call. */
  void check(String call) {
    Failure known = failure;
    if (known != null) {
      throw new DriverException(known.code, call, known.detail);
    }
  }

  /** Stops the device for good, because of what a command threw. */
  void fail(String command, Throwable cause) {
    failure =
        switch (cause) {
          case Fault fault -> {
            machine.findings().add(fault.finding());
            yield new Failure(fault.code(), fault.finding().message());
          }
          case DriverException refusal -> new Failure(refusal.code(), refusal.detail());
          case HeapBudget.Exhausted _, OutOfMemoryError _ ->
              new Failure(
                  DriverCodes.LAUNCH_FAILED,
                  "The JVM's heap of %d MiB is too small to simulate %s. Raise -Xmx, or use smaller arrays."
                      .formatted(Runtime.getRuntime().maxMemory() >> 20, command));
          default -> {
            System.getLogger("dev.warpjar.fake").log(System.Logger.Level.ERROR, command, cause);
            yield new Failure(
                DriverCodes.LAUNCH_FAILED, "The simulation of " + command + " threw " + cause);
          }
        };
  }
}

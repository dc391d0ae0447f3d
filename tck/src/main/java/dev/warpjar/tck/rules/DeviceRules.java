package dev.warpjar.tck.rules;

import static dev.warpjar.model.DriverCodes.INVALID_DEVICE;
import static dev.warpjar.spi.DeviceAttribute.COOPERATIVE_LAUNCH;
import static dev.warpjar.spi.DeviceAttribute.MAX_BLOCKS_PER_MULTIPROCESSOR;
import static dev.warpjar.spi.DeviceAttribute.MAX_BLOCK_DIM_X;
import static dev.warpjar.spi.DeviceAttribute.MAX_BLOCK_DIM_Y;
import static dev.warpjar.spi.DeviceAttribute.MAX_BLOCK_DIM_Z;
import static dev.warpjar.spi.DeviceAttribute.MAX_GRID_DIM_X;
import static dev.warpjar.spi.DeviceAttribute.MAX_GRID_DIM_Y;
import static dev.warpjar.spi.DeviceAttribute.MAX_GRID_DIM_Z;
import static dev.warpjar.spi.DeviceAttribute.MAX_REGISTERS_PER_BLOCK;
import static dev.warpjar.spi.DeviceAttribute.MAX_REGISTERS_PER_MULTIPROCESSOR;
import static dev.warpjar.spi.DeviceAttribute.MAX_SHARED_MEMORY_PER_BLOCK;
import static dev.warpjar.spi.DeviceAttribute.MAX_SHARED_MEMORY_PER_BLOCK_OPTIN;
import static dev.warpjar.spi.DeviceAttribute.MAX_SHARED_MEMORY_PER_MULTIPROCESSOR;
import static dev.warpjar.spi.DeviceAttribute.MAX_THREADS_PER_MULTIPROCESSOR;
import static dev.warpjar.spi.DeviceAttribute.MULTIPROCESSOR_COUNT;
import static dev.warpjar.spi.DeviceAttribute.TOTAL_CONSTANT_MEMORY;
import static dev.warpjar.spi.DeviceAttribute.WARP_SIZE;
import static dev.warpjar.tck.rules.Checks.assertRefused;
import static dev.warpjar.tck.rules.Checks.assertRejected;
import static dev.warpjar.tck.rules.Checks.assertWithin;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNotEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.warpjar.Device;
import dev.warpjar.model.DeviceCaps;
import dev.warpjar.model.DeviceFeature;
import dev.warpjar.model.NoDeviceException;
import dev.warpjar.ptx.PtxTier;
import dev.warpjar.spi.CooperativeLauncher;
import dev.warpjar.spi.DeviceAttribute;
import dev.warpjar.tck.bench.ApiBench;
import dev.warpjar.tck.bench.DriverBench;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.function.BooleanSupplier;
import java.util.stream.IntStream;

/** Section 2: what a device says of itself. */
public final class DeviceRules {
  private DeviceRules() {}

  @Rule(
      id = "2.1",
      title = "Each device has a name and its own UUID",
      calls = "deviceName deviceUuid")
  public static void identity(DriverBench bench) {
    Set<UUID> taken = new HashSet<>(Set.of(new UUID(0, 0)));
    for (int ordinal = 0; ordinal < bench.driver.deviceCount(); ordinal++) {
      String name = bench.driver.deviceName(ordinal);
      assertTrue(
          name.matches("\\S(\\P{Cc}*\\S)?") && name.indexOf(0) < 0, "the name '" + name + "'");
      UUID uuid = bench.driver.deviceUuid(ordinal);
      assertEquals(uuid, bench.driver.deviceUuid(ordinal), "the UUID when asked again");
      assertTrue(taken.add(uuid), uuid + " is zero, or another device's");
    }
  }

  @Rule(
      id = "2.2",
      title = "An ordinal beyond the last device is refused",
      calls = "deviceCount deviceName retainContext")
  public static void badOrdinal(DriverBench bench) {
    int beyond = bench.driver.deviceCount();
    assertRefused(() -> bench.driver.deviceName(beyond), INVALID_DEVICE);
    assertRefused(() -> bench.driver.retainContext(beyond), INVALID_DEVICE);
  }

  @Rule(
      id = "2.3",
      title = "Limits are at least those of capability 7.5",
      calls = "deviceAttribute")
  public static void limits(DriverBench bench) {
    assertTrue(PtxTier.BASELINE.runsOn(bench.capability()), "capability " + bench.capability());
    Map<DeviceAttribute, Integer> least =
        Map.ofEntries(
            Map.entry(DeviceAttribute.MAX_THREADS_PER_BLOCK, 1024),
            Map.entry(MAX_BLOCK_DIM_X, 1024),
            Map.entry(MAX_BLOCK_DIM_Y, 1024),
            Map.entry(MAX_BLOCK_DIM_Z, 64),
            Map.entry(MAX_GRID_DIM_X, Integer.MAX_VALUE),
            Map.entry(MAX_GRID_DIM_Y, 65_535),
            Map.entry(MAX_GRID_DIM_Z, 65_535),
            Map.entry(MAX_SHARED_MEMORY_PER_BLOCK, 48 << 10),
            Map.entry(MAX_SHARED_MEMORY_PER_BLOCK_OPTIN, 64 << 10),
            Map.entry(
                MAX_SHARED_MEMORY_PER_MULTIPROCESSOR,
                bench.attribute(MAX_SHARED_MEMORY_PER_BLOCK_OPTIN)),
            Map.entry(TOTAL_CONSTANT_MEMORY, 64 << 10),
            Map.entry(MAX_REGISTERS_PER_BLOCK, 64 << 10),
            Map.entry(MAX_REGISTERS_PER_MULTIPROCESSOR, 64 << 10),
            Map.entry(MAX_THREADS_PER_MULTIPROCESSOR, 1024),
            Map.entry(MAX_BLOCKS_PER_MULTIPROCESSOR, 16),
            Map.entry(MULTIPROCESSOR_COUNT, 1));
    least.forEach(
        (limit, value) -> assertWithin(value, Integer.MAX_VALUE, bench.attribute(limit), limit));
  }

  @Rule(id = "2.4", title = "The warp size is the one that kernels see", calls = "deviceAttribute")
  public static void warpSize(DriverBench bench) {
    long out = bench.ints(0, 0);
    bench.probe("census").run(DriverBench.ONE_THREAD, out);
    assertEquals(bench.readInts(out, 2)[1], bench.attribute(WARP_SIZE));
  }

  @Rule(
      id = "2.5",
      title = "Free memory lies within total memory",
      calls = "freeMemoryBytes deviceMemoryBytes")
  public static void memorySizes(DriverBench bench) {
    long taken = 1 << 20;
    long _ = bench.allocate(taken);
    long total = bench.driver.deviceMemoryBytes(bench.ordinal);
    assertWithin(1, total - taken, bench.driver.freeMemoryBytes(bench.context), "free memory");

    // Another process may free as much meanwhile, but not each time.
    long bytes = Math.min(256 << 20, bench.freeBytes() / 8);
    BooleanSupplier falls =
        () -> {
          long before = bench.freeBytes();
          long _ = bench.allocate(bytes);
          return bench.freeBytes() <= before - bytes / 2;
        };
    assertTrue(
        IntStream.range(0, 4).anyMatch(_ -> falls.getAsBoolean()),
        "free memory falls with an allocation");
  }

  @Rule(
      id = "2.6",
      title = "The primary context is shared and counted",
      calls = "retainContext releaseContext")
  public static void primaryContext(DriverBench bench) {
    long value = bench.ints(42);
    long again = bench.driver.retainContext(bench.ordinal);
    bench.driver.releaseContext(bench.ordinal);
    assertNotEquals(0, again);
    assertEquals(bench.context, again, "the context when retained again");
    assertEquals(42, bench.readInt(value), "memory after one of two holders let go");
  }

  @Rule(id = "2.7", title = "DeviceCaps repeats what the driver says")
  public static void caps(ApiBench bench) {
    DeviceCaps caps = bench.device().caps();
    DriverBench raw = bench.raw;
    assertEquals(raw.driver.deviceName(0), caps.name());
    assertEquals(raw.driver.deviceUuid(0), caps.uuid());
    assertEquals(raw.driver.deviceMemoryBytes(0), caps.totalMemoryBytes());
    assertEquals(raw.capability(), caps.capability());
    assertEquals(raw.attribute(MULTIPROCESSOR_COUNT), caps.multiprocessorCount());
    assertEquals(raw.attribute(WARP_SIZE), caps.warpSize());
    assertEquals(raw.attribute(MAX_BLOCK_DIM_Z), caps.maxBlockSize().z());
    assertEquals(raw.attribute(MAX_GRID_DIM_Y), caps.maxGridSize().y());
    assertEquals(raw.attribute(MAX_SHARED_MEMORY_PER_BLOCK), caps.maxSharedBytesPerBlock());
    assertEquals(
        raw.attribute(MAX_SHARED_MEMORY_PER_BLOCK_OPTIN), caps.maxSharedBytesPerBlockOptIn());
    assertEquals(
        raw.attribute(COOPERATIVE_LAUNCH) != 0
            && raw.driver.feature(CooperativeLauncher.class).isPresent(),
        caps.supports(DeviceFeature.COOPERATIVE_LAUNCH));
  }

  @Rule(id = "2.8", title = "Opening a device that is not there says how many are")
  public static void absentDevice(ApiBench bench) {
    int count = bench.raw.driver.deviceCount();
    assertRejected(
        NoDeviceException.class,
        () -> bench.open(ApiBench.FIRST_DEVICE.withOrdinal(count)),
        "sees " + count);
    assertEquals(0, bench.spy.calls("retainContext"));
  }

  @Rule(id = "2.9", title = "A device is chosen by its ordinal or its UUID")
  public static void choice(ApiBench bench) {
    List<DeviceCaps> all = Device.list(bench.backend);
    assertEquals(bench.raw.driver.deviceCount(), all.size());
    assertEquals(0, bench.spy.calls("retainContext"));
    DeviceCaps last = all.getLast();
    assertEquals(last, bench.open(ApiBench.FIRST_DEVICE.withOrdinal(all.size() - 1)).caps());
    assertEquals(last, bench.open(ApiBench.FIRST_DEVICE.withUuid(last.uuid())).caps());
    assertRejected(
        NoDeviceException.class,
        () -> bench.open(ApiBench.FIRST_DEVICE.withUuid(new UUID(0, 0))),
        last.uuid().toString());
  }

  @Rule(
      id = "2.10",
      title = "Each device has a context of its own",
      calls = "retainContext releaseContext")
  public static void ownContexts(DriverBench bench) {
    assumeTrue(bench.otherOrdinal() != bench.ordinal, "there is one device");
    long value = bench.ints(42);
    try (DriverBench other = new DriverBench(bench.subject, bench.otherOrdinal())) {
      assertNotEquals(bench.context, other.context, "the context of another device");
    }
    assertEquals(42, bench.readInt(value), "memory after another device's context was released");
  }
}

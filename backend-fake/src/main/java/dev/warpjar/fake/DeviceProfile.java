package dev.warpjar.fake;

import dev.warpjar.ptx.ComputeCapability;
import dev.warpjar.ptx.PtxTier;
import dev.warpjar.spi.DeviceAttribute;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/** The GPU that the fake imitates: its name, capability, memory and limits. Immutable. */
public final class DeviceProfile {
  /** Turing, capability 7.5. */
  public static final DeviceProfile T4 = model("T4", 7, 5, 16, 40, 1024, 16, 64);

  /** Ampere, capability 8.0. */
  public static final DeviceProfile A100 = model("A100", 8, 0, 80, 108, 2048, 32, 164);

  /** Ada, capability 8.9. */
  public static final DeviceProfile L4 = model("L4", 8, 9, 24, 58, 1536, 24, 100);

  /** Hopper, capability 9.0. This is the default. */
  public static final DeviceProfile H100 = model("H100", 9, 0, 80, 132, 2048, 32, 228);

  /** Blackwell, capability 12.0. */
  public static final DeviceProfile RTX_5090 = model("RTX 5090", 12, 0, 32, 170, 1536, 24, 100);

  /** One for each capability whose limits differ from those below it, in order. */
  private static final List<DeviceProfile> GENERATIONS =
      List.of(
          T4,
          A100,
          model("A10", 8, 6, 24, 72, 1536, 16, 100),
          integrated(model("Orin", 8, 7, 64, 16, 1536, 16, 164)),
          model("sm_88", 8, 8, 24, 72, 1536, 16, 100),
          L4,
          H100,
          // Thor's number in CUDA 12 lies between those of two discrete GPUs.
          integrated(model("Thor", 10, 1, 128, 20, 1536, 24, 228)),
          model("sm_103", 10, 3, 80, 132, 2048, 32, 228),
          integrated(model("Thor", 11, 0, 128, 20, 1536, 24, 228)),
          RTX_5090);

  private static final int MOST_SHARED_BYTES = 1 << 19;

  private final String name;
  private final long memoryBytes;
  private final Map<DeviceAttribute, Integer> attributes;

  private DeviceProfile(String name, long memoryBytes, Map<DeviceAttribute, Integer> attributes) {
    this.name = name;
    this.memoryBytes = memoryBytes;
    this.attributes = attributes;
  }

  private static DeviceProfile model(
      String name,
      int major,
      int minor,
      long memoryGib,
      int multiprocessors,
      int residentThreads,
      int residentBlocks,
      int sharedKib) {
    Map<DeviceAttribute, Integer> facts = new EnumMap<>(DeviceAttribute.class);
    facts.put(DeviceAttribute.MAX_THREADS_PER_BLOCK, 1024);
    facts.put(DeviceAttribute.MAX_BLOCK_DIM_X, 1024);
    facts.put(DeviceAttribute.MAX_BLOCK_DIM_Y, 1024);
    facts.put(DeviceAttribute.MAX_BLOCK_DIM_Z, 64);
    facts.put(DeviceAttribute.MAX_GRID_DIM_X, Integer.MAX_VALUE);
    facts.put(DeviceAttribute.MAX_GRID_DIM_Y, 65_535);
    facts.put(DeviceAttribute.MAX_GRID_DIM_Z, 65_535);
    facts.put(DeviceAttribute.MAX_SHARED_MEMORY_PER_BLOCK, 48 << 10);
    facts.put(DeviceAttribute.TOTAL_CONSTANT_MEMORY, 64 << 10);
    facts.put(DeviceAttribute.WARP_SIZE, 32);
    facts.put(DeviceAttribute.MAX_REGISTERS_PER_BLOCK, 65_536);
    facts.put(DeviceAttribute.MAX_REGISTERS_PER_MULTIPROCESSOR, 65_536);
    facts.put(DeviceAttribute.COOPERATIVE_LAUNCH, 1);
    facts.put(DeviceAttribute.MEMORY_POOLS_SUPPORTED, 1);
    facts.put(DeviceAttribute.CLUSTER_LAUNCH, major >= 9 ? 1 : 0);
    facts.put(DeviceAttribute.COMPUTE_CAPABILITY_MAJOR, major);
    facts.put(DeviceAttribute.COMPUTE_CAPABILITY_MINOR, minor);
    facts.put(DeviceAttribute.MULTIPROCESSOR_COUNT, multiprocessors);
    facts.put(DeviceAttribute.MAX_THREADS_PER_MULTIPROCESSOR, residentThreads);
    facts.put(DeviceAttribute.MAX_BLOCKS_PER_MULTIPROCESSOR, residentBlocks);
    facts.put(DeviceAttribute.MAX_SHARED_MEMORY_PER_MULTIPROCESSOR, sharedKib << 10);
    // From Ampere on, the system keeps 1 KiB of each block's shared memory.
    facts.put(
        DeviceAttribute.MAX_SHARED_MEMORY_PER_BLOCK_OPTIN, (sharedKib - (major < 8 ? 0 : 1)) << 10);
    return new DeviceProfile("Fake " + name, memoryGib << 30, facts);
  }

  private static DeviceProfile integrated(DeviceProfile model) {
    return model.with(DeviceAttribute.INTEGRATED, 1);
  }

  /** Returns a device of a tier's capability, with its limits or else the nearest lower one's. */
  public static DeviceProfile of(PtxTier tier) {
    ComputeCapability wanted = tier.capability();
    DeviceProfile nearest = T4;
    for (DeviceProfile model : GENERATIONS) {
      nearest = model.capability().compareTo(wanted) <= 0 ? model : nearest;
    }
    return nearest.capability().equals(wanted)
        ? nearest
        : nearest
            .with(DeviceAttribute.INTEGRATED, 0)
            .withCapability(wanted)
            .withName("Fake " + PtxTier.of(wanted));
  }

  /** Returns a copy with another name. */
  public DeviceProfile withName(String name) {
    return new DeviceProfile(Objects.requireNonNull(name, "name"), memoryBytes, attributes);
  }

  /** Returns a copy of another generation, with the same limits. */
  public DeviceProfile withCapability(ComputeCapability capability) {
    return with(DeviceAttribute.COMPUTE_CAPABILITY_MAJOR, capability.major())
        .with(DeviceAttribute.COMPUTE_CAPABILITY_MINOR, capability.minor())
        .with(DeviceAttribute.CLUSTER_LAUNCH, capability.major() >= 9 ? 1 : 0);
  }

  /**
   * Returns a copy with another size of memory. Only bytes that are used take room on the heap.
   *
   * @throws IllegalArgumentException unless the size is 1 byte to 1 TiB
   */
  public DeviceProfile withMemoryBytes(long bytes) {
    if (bytes < 1 || bytes > 1L << 40) {
      throw new IllegalArgumentException(
          "A fake device cannot have " + bytes + " bytes of memory. Give 1 byte to 1 TiB.");
    }
    return new DeviceProfile(name, bytes, attributes);
  }

  /**
   * Returns a copy with one attribute changed, such as the number of multiprocessors.
   *
   * @throws IllegalArgumentException if the fake cannot simulate that value
   */
  public DeviceProfile with(DeviceAttribute attribute, int value) {
    int least =
        switch (attribute) {
          case WARP_SIZE -> 32;
          case INTEGRATED,
              COOPERATIVE_LAUNCH,
              MEMORY_POOLS_SUPPORTED,
              CLUSTER_LAUNCH,
              COMPUTE_CAPABILITY_MINOR ->
              0;
          default -> 1;
        };
    int most =
        switch (attribute) {
          case WARP_SIZE -> 32;
          case MAX_THREADS_PER_BLOCK -> 1024;
          case COMPUTE_CAPABILITY_MAJOR -> 999;
          case COMPUTE_CAPABILITY_MINOR -> 9;
          case MAX_SHARED_MEMORY_PER_BLOCK, MAX_SHARED_MEMORY_PER_BLOCK_OPTIN -> MOST_SHARED_BYTES;
          default -> Integer.MAX_VALUE;
        };
    if (value < least || value > most) {
      throw new IllegalArgumentException(
          "The fake cannot have a %s of %d. Give %d to %d."
              .formatted(attribute, value, least, most));
    }
    Map<DeviceAttribute, Integer> changed = new EnumMap<>(attributes);
    changed.put(attribute, value);
    return new DeviceProfile(name, memoryBytes, changed);
  }

  /** Returns the device's name. */
  public String name() {
    return name;
  }

  /** Returns the size of the device's memory. */
  public long memoryBytes() {
    return memoryBytes;
  }

  /** Returns the device's generation. */
  public ComputeCapability capability() {
    return new ComputeCapability(
        attribute(DeviceAttribute.COMPUTE_CAPABILITY_MAJOR),
        attribute(DeviceAttribute.COMPUTE_CAPABILITY_MINOR));
  }

  /** Returns a fact about the device, or 0 for one that it does not have. */
  public int attribute(DeviceAttribute attribute) {
    return attributes.getOrDefault(attribute, 0);
  }

  @Override
  public String toString() {
    return name;
  }
}

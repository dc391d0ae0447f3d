package dev.warpjar;

import dev.warpjar.area.ModuleRequest;
import dev.warpjar.ptx.PtxTier;
import java.nio.file.Path;
import java.util.Objects;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.OptionalLong;
import java.util.UUID;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * How to open a {@link Device}. Immutable: start from {@link #DEFAULT}. What the options leave
 * unset comes from the system property that each method names, if that is set. A malformed property
 * is an {@link IllegalArgumentException} when it is read.
 */
public final class DeviceOptions {
  /** The first device, every tier and cubin allowed, no budget, and no origins tracked. */
  public static final DeviceOptions DEFAULT = new DeviceOptions(new Values());

  private final Values values;

  /** Null where unset. Never changed once the options have it. */
  private static final class Values {
    @Nullable Integer ordinal;
    @Nullable UUID uuid;
    @Nullable PtxTier tierLimit;
    @Nullable Boolean forcesJit;
    @Nullable Long budget;
    @Nullable Boolean tracksOrigins;
    @Nullable Path tunings;
    Consumer<? super ModuleRequest<?>> loadListener = _ -> {};
  }

  private DeviceOptions(Values values) {
    this.values = values;
  }

  private DeviceOptions with(Consumer<Values> change) {
    Values copy = new Values();
    copy.ordinal = values.ordinal;
    copy.uuid = values.uuid;
    copy.tierLimit = values.tierLimit;
    copy.forcesJit = values.forcesJit;
    copy.budget = values.budget;
    copy.tracksOrigins = values.tracksOrigins;
    copy.tunings = values.tunings;
    copy.loadListener = values.loadListener;
    change.accept(copy);
    return new DeviceOptions(copy);
  }

  /** Chooses a device by its place among those that the backend sees: {@code warpjar.device}. */
  public DeviceOptions withOrdinal(int ordinal) {
    return with(
        copy -> {
          copy.ordinal = ordinal;
          copy.uuid = null;
        });
  }

  /**
   * Chooses a device by its identity: {@code warpjar.device}, as {@code nvidia-smi -L} prints it.
   */
  public DeviceOptions withUuid(UUID uuid) {
    Objects.requireNonNull(uuid, "uuid");
    return with(
        copy -> {
          copy.ordinal = null;
          copy.uuid = uuid;
        });
  }

  /**
   * Chooses a device as a scheduler or a setting names it: by ordinal, or by UUID with or without
   * the {@code GPU-} or {@code MIG-} that {@code nvidia-smi -L} prints before it.
   *
   * @throws IllegalArgumentException if the text is neither
   */
  public DeviceOptions withDevice(String address) {
    Object device = parseDevice(address);
    return device instanceof UUID uuid ? withUuid(uuid) : withOrdinal((Integer) device);
  }

  /** Loads no variant above this tier, as to test older ones: {@code warpjar.tierLimit}. */
  public DeviceOptions withTierLimit(PtxTier limit) {
    Objects.requireNonNull(limit, "limit");
    return with(copy -> copy.tierLimit = limit);
  }

  /** Loads PTX even where a cubin fits, as a future GPU will: {@code warpjar.forceJit}. */
  public DeviceOptions withForcedJit(boolean forcesJit) {
    return with(copy -> copy.forcesJit = forcesJit);
  }

  /**
   * Sets the budget of {@link Device#pool}: {@code warpjar.memoryBudget}.
   *
   * @throws IllegalArgumentException if it is negative
   */
  public DeviceOptions withMemoryBudget(long bytes) {
    long budget = checkBudget(bytes);
    return with(copy -> copy.budget = budget);
  }

  /**
   * Keeps a stack trace for each of {@link Device#openResources}, which slows their creation, and
   * logs those left when the device closes: {@code warpjar.trackOrigins}.
   */
  public DeviceOptions withOriginTracking(boolean tracksOrigins) {
    return with(copy -> copy.tracksOrigins = tracksOrigins);
  }

  /**
   * Tells a listener, on the loading thread, which variant each {@link Device#load} has taken. It
   * replaces any earlier listener. If it throws, so does the load, and the module is closed.
   */
  public DeviceOptions withLoadListener(Consumer<? super ModuleRequest<?>> listener) {
    Objects.requireNonNull(listener, "listener");
    return with(copy -> copy.loadListener = listener);
  }

  /**
   * Keeps what the {@link Tuner} finds in a file, which processes may share: {@code
   * warpjar.tunings}.
   */
  public DeviceOptions withTunings(Path file) {
    Objects.requireNonNull(file, "file");
    return with(copy -> copy.tunings = file);
  }

  /** Returns the file of tunings. */
  public Optional<Path> tunings() {
    return Optional.ofNullable(orProperty(values.tunings, "tunings", "a file's path", Path::of));
  }

  Consumer<? super ModuleRequest<?>> loadListener() {
    return values.loadListener;
  }

  static long checkBudget(long bytes) {
    if (bytes < 0) {
      throw new IllegalArgumentException(
          "A budget of " + bytes + " bytes is negative. Give 0 or more.");
    }
    return bytes;
  }

  /** Returns the device that was chosen by its place. */
  public OptionalInt ordinal() {
    Integer ordinal = values.ordinal;
    if (ordinal == null && values.uuid == null) {
      ordinal = deviceProperty() instanceof Integer chosen ? chosen : null;
    }
    return ordinal == null ? OptionalInt.empty() : OptionalInt.of(ordinal);
  }

  /** Returns the device that was chosen by its identity. */
  public Optional<UUID> uuid() {
    if (values.ordinal == null && values.uuid == null && deviceProperty() instanceof UUID chosen) {
      return Optional.of(chosen);
    }
    return Optional.ofNullable(values.uuid);
  }

  /** Returns the highest tier that may be loaded. */
  public Optional<PtxTier> tierLimit() {
    return Optional.ofNullable(
        orProperty(values.tierLimit, "tierLimit", "a tier such as sm_80", PtxTier::parse));
  }

  /** Tells whether cubins are passed over. */
  public boolean forcesJit() {
    return flag(values.forcesJit, "forceJit");
  }

  /** Returns the budget of the device's own pool. */
  public OptionalLong memoryBudget() {
    Long bytes =
        orProperty(
            values.budget,
            "memoryBudget",
            "a number of bytes",
            text -> checkBudget(Long.parseLong(text)));
    return bytes == null ? OptionalLong.empty() : OptionalLong.of(bytes);
  }

  /** Tells whether resources keep a stack trace. */
  public boolean tracksOrigins() {
    return flag(values.tracksOrigins, "trackOrigins");
  }

  private static @Nullable Object deviceProperty() {
    return DeviceOptions.<Object>orProperty(
        null, "device", "an ordinal or a UUID", DeviceOptions::parseDevice);
  }

  private static Object parseDevice(String address) {
    try {
      return address.indexOf('-') > 0
          ? UUID.fromString(address.replaceFirst("^(GPU|MIG)-", ""))
          : Integer.valueOf(address);
    } catch (IllegalArgumentException e) {
      throw new IllegalArgumentException(
          "'%s' names no device. Give an ordinal, or a UUID as nvidia-smi -L prints it."
              .formatted(address),
          e);
    }
  }

  private static boolean flag(@Nullable Boolean set, String name) {
    return Boolean.TRUE.equals(
        orProperty(
            set,
            name,
            "true or false",
            text ->
                switch (text) {
                  case "true" -> true;
                  case "false" -> false;
                  default -> throw new IllegalArgumentException(text);
                }));
  }

  private static <T> @Nullable T orProperty(
      @Nullable T set, String name, String expected, Function<String, T> parser) {
    String text = System.getProperty("warpjar." + name, "").strip();
    if (set != null || text.isEmpty()) {
      return set;
    }
    try {
      return parser.apply(text);
    } catch (IllegalArgumentException e) {
      throw new IllegalArgumentException(
          "The system property warpjar.%s is '%s'. Set it to %s.".formatted(name, text, expected),
          e);
    }
  }
}

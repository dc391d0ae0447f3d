package dev.warpjar;

import dev.warpjar.ptx.PtxTier;
import java.util.Optional;

/** How to open a {@link Device}. Immutable: start from {@link #DEFAULT}. */
public final class DeviceOptions {
  /** The first device, every tier allowed, and no origins tracked. */
  public static final DeviceOptions DEFAULT = new DeviceOptions(0, Optional.empty(), false);

  private final int ordinal;
  private final Optional<PtxTier> tierLimit;
  private final boolean tracksOrigins;

  private DeviceOptions(int ordinal, Optional<PtxTier> tierLimit, boolean tracksOrigins) {
    this.ordinal = ordinal;
    this.tierLimit = tierLimit;
    this.tracksOrigins = tracksOrigins;
  }

  /** Chooses a device by its place among those that the backend sees, from 0. */
  public DeviceOptions withOrdinal(int ordinal) {
    return new DeviceOptions(ordinal, tierLimit, tracksOrigins);
  }

  /** Loads no variant above this tier, as when testing older variants on a new GPU. */
  public DeviceOptions withTierLimit(PtxTier limit) {
    return new DeviceOptions(ordinal, Optional.of(limit), tracksOrigins);
  }

  /** Keeps a stack trace for each of {@link Device#openResources}, which slows their creation. */
  public DeviceOptions withOriginTracking(boolean tracksOrigins) {
    return new DeviceOptions(ordinal, tierLimit, tracksOrigins);
  }

  /** Returns what {@link #withOrdinal} set. */
  public int ordinal() {
    return ordinal;
  }

  /** Returns what {@link #withTierLimit} set. */
  public Optional<PtxTier> tierLimit() {
    return tierLimit;
  }

  /** Returns what {@link #withOriginTracking} set. */
  public boolean tracksOrigins() {
    return tracksOrigins;
  }
}

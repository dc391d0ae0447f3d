package dev.warpjar.ptx;

import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * A PTX or cubin target, such as {@code sm_80}, {@code sm_90a} or {@code sm_100f}.
 *
 * <p>Tiers order by capability, then plain, {@code f}, {@code a}. Order is not compatibility: ask
 * {@link #runsOn}.
 */
public record PtxTier(ComputeCapability capability, Suffix suffix) implements Comparable<PtxTier> {
  private static final Pattern NAME = Pattern.compile("sm_([1-9][0-9]{0,2})([0-9])([af]?)");

  /** {@code sm_75}, the oldest target that CUDA 13 compiles for. */
  public static final PtxTier BASELINE = of(new ComputeCapability(7, 5));

  /** How far beyond its own capability a tier reaches. Later releases may add constants. */
  public enum Suffix {
    /** No suffix: this capability and every later one. */
    PLAIN(""),
    /** {@code f}: the same major, from this minor up. */
    FAMILY("f"),
    /** {@code a}: exactly this capability. */
    ARCHITECTURE("a");

    private final String letter;

    Suffix(String letter) {
      this.letter = letter;
    }
  }

  /** Refuses nulls. */
  public PtxTier {
    Objects.requireNonNull(capability, "capability");
    Objects.requireNonNull(suffix, "suffix");
  }

  /** Returns the plain tier of a capability. */
  public static PtxTier of(ComputeCapability capability) {
    return new PtxTier(capability, Suffix.PLAIN);
  }

  /**
   * Reads a name as nvcc spells it. Targets that do not exist yet are accepted.
   *
   * @throws IllegalArgumentException if the name has another form
   */
  public static PtxTier parse(String name) {
    Matcher parts = NAME.matcher(name);
    if (!parts.matches()) {
      throw new IllegalArgumentException(
          "'" + name + "' is not a tier: write one like sm_75, sm_90a or sm_100f");
    }
    return new PtxTier(
        new ComputeCapability(Integer.parseInt(parts.group(1)), Integer.parseInt(parts.group(2))),
        switch (parts.group(3)) {
          case "a" -> Suffix.ARCHITECTURE;
          case "f" -> Suffix.FAMILY;
          default -> Suffix.PLAIN;
        });
  }

  /** Tells whether PTX for this tier runs on a device of the given capability. */
  public boolean runsOn(ComputeCapability device) {
    return switch (suffix) {
      case PLAIN -> device.compareTo(capability) >= 0;
      case FAMILY ->
          renamed(device).major() == renamed(capability).major()
              && renamed(device).minor() >= renamed(capability).minor();
      case ARCHITECTURE -> renamed(device).equals(renamed(capability));
    };
  }

  /** What CUDA 12 calls 10.1 is CUDA 13's 11.0, and no member of the family of 10.0. */
  private static ComputeCapability renamed(ComputeCapability capability) {
    return capability.major() == 10 && capability.minor() == 1
        ? new ComputeCapability(11, 0)
        : capability;
  }

  @Override
  public int compareTo(PtxTier other) {
    int order = capability.compareTo(other.capability);
    return order != 0 ? order : suffix.compareTo(other.suffix);
  }

  /** Returns the name that {@link #parse} reads. */
  @Override
  public String toString() {
    return "sm_" + capability.major() + capability.minor() + suffix.letter;
  }
}

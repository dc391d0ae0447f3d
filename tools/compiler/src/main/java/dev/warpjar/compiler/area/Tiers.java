package dev.warpjar.compiler.area;

import dev.warpjar.ptx.ComputeCapability;
import dev.warpjar.ptx.PtxTier;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.regex.Pattern;

/** Decides which tiers are compiled, and which of them are worth shipping. */
final class Tiers {
  /** The one minor generation that added instructions: fp8. */
  private static final PtxTier ADA = PtxTier.parse("sm_89");

  private static final Pattern TARGET = Pattern.compile("(?m)^\\s*\\.target\\s+sm_\\w+");

  private Tiers() {}

  /** Picks the first of each major from the baseline up. */
  static List<PtxTier> defaults(List<PtxTier> known) {
    Set<Integer> majors = new HashSet<>();
    return known.stream()
        .filter(tier -> tier.compareTo(PtxTier.BASELINE) >= 0)
        .filter(tier -> majors.add(tier.capability().major()) || tier.equals(ADA))
        .toList();
  }

  /** Returns the tier that a device would choose at run time. */
  static Optional<PtxTier> best(Collection<PtxTier> tiers, ComputeCapability device) {
    return tiers.stream().filter(tier -> tier.runsOn(device)).max(Comparator.naturalOrder());
  }

  /** Drops each tier whose devices, without it, would all choose a lower one of the same code. */
  static Set<PtxTier> distinct(Map<PtxTier, String> ptx) {
    SortedMap<PtxTier, String> kept = new TreeMap<>();
    ptx.forEach((tier, text) -> kept.put(tier, TARGET.matcher(text).replaceFirst("")));
    List<ComputeCapability> devices = devicesAround(kept.keySet());
    for (PtxTier tier : List.copyOf(kept.keySet())) {
      SortedMap<PtxTier, String> without = new TreeMap<>(kept);
      without.remove(tier);
      if (devices.stream().allMatch(d -> codeFor(d, without).equals(codeFor(d, kept)))) {
        kept.remove(tier);
      }
    }
    return kept.keySet();
  }

  private static Optional<String> codeFor(ComputeCapability device, Map<PtxTier, String> code) {
    return best(code.keySet(), device).map(code::get);
  }

  /** One device for each way that these tiers can be chosen among, future devices included. */
  private static List<ComputeCapability> devicesAround(Set<PtxTier> tiers) {
    List<ComputeCapability> devices = new ArrayList<>();
    for (PtxTier tier : tiers) {
      int major = tier.capability().major();
      for (int minor = 0; minor <= 9; minor++) {
        devices.add(new ComputeCapability(major, minor));
      }
      devices.add(new ComputeCapability(Math.min(major + 1, 999), 0));
    }
    return devices;
  }
}

package dev.warpjar.area;

import dev.warpjar.ptx.ComputeCapability;
import dev.warpjar.ptx.PtxTier;
import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * An area's variants by tier, immutable. Iteration starts at the lowest tier. Choosing among them
 * reads and hashes nothing.
 *
 * <p>A limit is the highest tier that a caller allows, in the order of {@link PtxTier}. The methods
 * without one allow every tier.
 */
public final class AreaPtx implements Iterable<AreaPtx.Variant> {
  /** No variants. */
  public static final AreaPtx EMPTY = new AreaPtx(Collections.emptyNavigableMap());

  private final NavigableMap<PtxTier, Variant> variants;

  /** A tier and the PTX that serves it. */
  public record Variant(PtxTier tier, EmbeddedPtx ptx) {
    /** Refuses nulls. */
    public Variant {
      Objects.requireNonNull(tier, "tier");
      Objects.requireNonNull(ptx, "ptx");
    }
  }

  private AreaPtx(NavigableMap<PtxTier, Variant> variants) {
    this.variants = variants;
  }

  /** Returns one variant, at {@link PtxTier#BASELINE}. */
  public static AreaPtx baseline(EmbeddedPtx ptx) {
    return EMPTY.with(PtxTier.BASELINE, ptx);
  }

  /** Returns variants for a test, from any text for each tier. */
  public static AreaPtx fixture(Map<PtxTier, String> variants) {
    AreaPtx area = EMPTY;
    for (Map.Entry<PtxTier, String> variant : variants.entrySet()) {
      area = area.with(variant.getKey(), EmbeddedPtx.of(variant.getValue()));
    }
    return area;
  }

  /** Returns a copy in which this PTX serves the tier. The PTX may target an older one. */
  public AreaPtx with(PtxTier tier, EmbeddedPtx ptx) {
    NavigableMap<PtxTier, Variant> more = new TreeMap<>(variants);
    more.put(tier, new Variant(tier, ptx));
    return new AreaPtx(Collections.unmodifiableNavigableMap(more));
  }

  /** Lists the tiers, from the lowest. */
  public List<PtxTier> tiers() {
    return List.copyOf(variants.keySet());
  }

  /** Returns the PTX at exactly this tier. */
  public Optional<EmbeddedPtx> embedded(PtxTier tier) {
    return Optional.ofNullable(variants.get(tier)).map(Variant::ptx);
  }

  /** Returns the highest variant at or below the limit, whatever devices it runs on. */
  public Optional<Variant> select(PtxTier limit) {
    return Optional.ofNullable(variants.floorEntry(limit)).map(Map.Entry::getValue);
  }

  /** Returns the highest tier that runs on a device. */
  public Optional<PtxTier> runnableTier(ComputeCapability capability) {
    return best(variants, capability).map(Variant::tier);
  }

  /** Returns the highest tier at or below the limit that runs on a device. */
  public Optional<PtxTier> runnableTier(PtxTier limit, ComputeCapability capability) {
    return best(variants.headMap(limit, true), capability).map(Variant::tier);
  }

  /** Returns the best runnable tier's cubin for exactly this capability, else its PTX. */
  public <K extends KernelArea> Optional<ModuleRequest<K>> driverRequest(
      K area, ComputeCapability capability) {
    return best(variants, capability).map(variant -> request(area, variant, capability));
  }

  /** As {@link #driverRequest(KernelArea, ComputeCapability)}, at or below the limit. */
  public <K extends KernelArea> Optional<ModuleRequest<K>> driverRequest(
      K area, PtxTier limit, ComputeCapability capability) {
    return best(variants.headMap(limit, true), capability)
        .map(variant -> request(area, variant, capability));
  }

  private static Optional<Variant> best(
      NavigableMap<PtxTier, Variant> allowed, ComputeCapability capability) {
    return allowed.descendingMap().values().stream()
        .filter(variant -> variant.tier().runsOn(capability))
        .findFirst();
  }

  private static <K extends KernelArea> ModuleRequest<K> request(
      K area, Variant variant, ComputeCapability capability) {
    for (EmbeddedPtx.Cubin cubin : variant.ptx().cubins().reversed()) {
      if (cubin.target().capability().equals(capability)) {
        return ModuleRequest.ofCubin(area, variant, cubin);
      }
    }
    return ModuleRequest.ofPtx(area, variant);
  }

  @Override
  public Iterator<Variant> iterator() {
    return variants.values().iterator();
  }

  @Override
  @SuppressWarnings("exports")
  public boolean equals(@Nullable Object other) {
    return other instanceof AreaPtx area && variants.equals(area.variants);
  }

  @Override
  public int hashCode() {
    return variants.hashCode();
  }

  @Override
  public String toString() {
    return variants.keySet().toString();
  }
}

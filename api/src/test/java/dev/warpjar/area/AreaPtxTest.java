package dev.warpjar.area;

import static org.assertj.core.api.Assertions.assertThat;

import dev.warpjar.ptx.ComputeCapability;
import dev.warpjar.ptx.CudaVersion;
import dev.warpjar.ptx.PtxTier;
import java.util.Comparator;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.Combinators;
import net.jqwik.api.Example;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.PropertyDefaults;
import net.jqwik.api.Provide;

@PropertyDefaults(tries = 300)
class AreaPtxTest {
  private static final KernelArea AREA =
      KernelArea.ofPtx("demo", ".version 8.0 .target sm_75 .address_size 64");

  @Provide
  Arbitrary<ComputeCapability> devices() {
    return Combinators.combine(Arbitraries.of(7, 8, 9, 10, 12), Arbitraries.of(0, 1, 3, 5))
        .as(ComputeCapability::new);
  }

  @Provide
  Arbitrary<PtxTier> tiers() {
    return Combinators.combine(devices(), Arbitraries.of(PtxTier.Suffix.class)).as(PtxTier::new);
  }

  @Provide
  Arbitrary<Set<PtxTier>> shipped() {
    return tiers().set().ofMaxSize(12);
  }

  private static AreaPtx areaOf(Set<PtxTier> tiers) {
    return AreaPtx.fixture(tiers.stream().collect(Collectors.toMap(t -> t, PtxTier::toString)));
  }

  /** The rules again, from the tier's name, so that this shares no code with what it checks. */
  private static boolean runs(PtxTier tier, ComputeCapability device) {
    String name = tier.toString();
    int own = Integer.parseInt(name.replaceAll("\\D", ""));
    int other = 10 * device.major() + device.minor();
    if (name.endsWith("a")) {
      return own == other;
    }
    return own <= other && (!name.endsWith("f") || own / 10 == other / 10);
  }

  @Property(seed = "1")
  void theRunnableTierIsTheHighestThatRunsWithinTheLimit(
      @ForAll("shipped") Set<PtxTier> tiers,
      @ForAll("tiers") PtxTier limit,
      @ForAll("devices") ComputeCapability device) {
    Optional<PtxTier> expected =
        tiers.stream()
            .filter(tier -> tier.compareTo(limit) <= 0 && runs(tier, device))
            .max(Comparator.naturalOrder());
    AreaPtx area = areaOf(tiers);

    assertThat(area.runnableTier(limit, device)).isEqualTo(expected);
    assertThat(area.driverRequest(AREA, limit, device).map(ModuleRequest::tier))
        .isEqualTo(expected);
  }

  @Property(seed = "2")
  void selectionIgnoresTheDeviceAndIterationAscends(
      @ForAll("shipped") Set<PtxTier> tiers, @ForAll("tiers") PtxTier limit) {
    AreaPtx area = areaOf(tiers);
    assertThat(area).extracting(AreaPtx.Variant::tier).isEqualTo(tiers.stream().sorted().toList());
    assertThat(area.select(limit).map(variant -> variant.ptx().text()))
        .isEqualTo(
            tiers.stream()
                .filter(tier -> tier.compareTo(limit) <= 0)
                .max(Comparator.naturalOrder())
                .map(PtxTier::toString));
  }

  @Property(seed = "3")
  void onlyAnExactCubinIsRequested(
      @ForAll("devices") ComputeCapability built, @ForAll("devices") ComputeCapability device) {
    var cubin = new EmbeddedPtx.Cubin(PtxTier.of(built), new CudaVersion(13, 0));
    PtxTier oldest = PtxTier.parse("sm_70");
    AreaPtx area = AreaPtx.EMPTY.with(oldest, EmbeddedPtx.of("x").withCubin(cubin, new byte[1]));

    assertThat(area.driverRequest(AREA, device).orElseThrow().artifact())
        .isEqualTo(
            built.equals(device) ? ModuleRequest.Artifact.CUBIN : ModuleRequest.Artifact.PTX);
  }

  @Example
  void choosingReadsNothing() {
    Image unreadable =
        Image.stored(
            "00",
            () -> {
              throw new AssertionError("read");
            });
    AreaPtx area = AreaPtx.baseline(new EmbeddedPtx(unreadable, null, Map.of()));
    assertThat(area.driverRequest(AREA, new ComputeCapability(9, 0)).orElseThrow().sha256())
        .isEqualTo("00");
    assertThat(AreaPtx.EMPTY).isEmpty();
  }

  @Example
  void requestsAreEqualByValue() {
    ComputeCapability device = new ComputeCapability(9, 0);
    var request = AreaPtx.baseline(EmbeddedPtx.of("abc")).driverRequest(AREA, device).orElseThrow();

    assertThat(AreaPtx.baseline(EmbeddedPtx.of("abc")).driverRequest(AREA, device))
        .contains(request);
    assertThat(AreaPtx.baseline(EmbeddedPtx.of("abd")).driverRequest(AREA, device).orElseThrow())
        .isNotEqualTo(request);
    assertThat(request.sha256())
        .isEqualTo("ba7816bf8f01cfea414140de5dae2223b00361a396177a9cb410ff61f20015ad");
  }
}

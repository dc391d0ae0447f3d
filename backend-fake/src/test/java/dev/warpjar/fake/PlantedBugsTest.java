package dev.warpjar.fake;

import static org.assertj.core.api.Assertions.assertThat;

import dev.warpjar.Device;
import dev.warpjar.Launch;
import dev.warpjar.fake.Finding.Kind;
import dev.warpjar.fake.kernels.Bugs;
import dev.warpjar.model.DeviceFaultException;
import dev.warpjar.ptx.KernelSignature;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Each kernel of bugs.cu gets a finding of its bug's kind, and none once it is fixed. */
class PlantedBugsTest {
  private static final String NOT_RUN_ON_A_GPU = "barrier_in_both_branches";
  private static final Map<String, Set<Kind>> KINDS_BY_TOOL =
      Map.of(
          "memcheck",
              Set.of(
                  Kind.OUT_OF_BOUNDS,
                  Kind.MISALIGNED,
                  Kind.USE_AFTER_FREE,
                  Kind.ASSERTION,
                  Kind.DIVERGENT_SYNC),
          "initcheck", Set.of(Kind.UNINITIALIZED_READ),
          "racecheck", Set.of(Kind.DATA_RACE),
          "synccheck", Set.of(Kind.DIVERGENT_SYNC));

  static Stream<String> kernels() {
    return Bugs.AREA.kernels().stream().map(KernelSignature::name);
  }

  private static Kind plantedIn(String kernel) {
    return switch (kernel) {
      case "global_read_past_end",
          "global_write_past_end",
          "global_write_before_start",
          "global_atomic_past_end",
          "vector_straddles_end",
          "null_pointer",
          "variable_past_end",
          "shared_write_past_end",
          "shared_overflows_into_neighbor",
          "dynamic_shared_too_small",
          "local_past_end",
          "malloc_past_end" ->
          Kind.OUT_OF_BOUNDS;
      case "global_misaligned", "vector_misaligned", "shared_misaligned" -> Kind.MISALIGNED;
      case "array_used_after_free", "malloc_used_after_free", "malloc_freed_twice" ->
          Kind.USE_AFTER_FREE;
      case "global_uninitialized",
          "global_half_initialized",
          "atomic_on_uninitialized",
          "shared_uninitialized",
          "local_uninitialized" ->
          Kind.UNINITIALIZED_READ;
      case "barrier_in_both_branches",
          "barrier_skipped_by_a_warp",
          "barrier_skipped_by_lanes",
          "mask_leaves_out_a_lane" ->
          Kind.DIVERGENT_SYNC;
      case "failed_assert" -> Kind.ASSERTION;
      default -> Kind.DATA_RACE;
    };
  }

  private static List<Finding> run(String kernel, boolean fixed, FakeBackend.Builder builder) {
    FakeBackend fake = builder.threads(1).build();
    try (Device device = Device.open(fake)) {
      var data = device.upload(IntStream.range(0, 128).toArray());
      var fresh = device.allocateInts(128);
      var freed = device.allocateInts(128);
      long stale = freed.address();
      freed.close();
      device.pool().trim();
      Launch launch = Launch.of(2, 64).withSharedBytes(256);
      device.load(Bugs.AREA).kernel(kernel).launch(launch, data, fresh, stale, fixed ? 1 : 0);
      device.synchronize();
    } catch (DeviceFaultException e) {
      assertThat(e).hasMessageContaining(fake.findings().getLast().message());
    }
    return fake.findings();
  }

  private static String messageOf(String kernel) {
    return run(kernel, false, FakeBackend.builder()).getFirst().message();
  }

  @ParameterizedTest
  @MethodSource("kernels")
  void findsTheBugAndNothingInTheFix(String kernel) {
    for (var builder : List.of(FakeBackend.builder(), FakeBackend.builder().seed(7))) {
      assertThat(run(kernel, false, builder))
          .anyMatch(
              finding -> finding.kind() == plantedIn(kernel) && finding.kernel().equals(kernel));
      assertThat(run(kernel, true, builder)).isEmpty();
    }
  }

  @Test
  void computeSanitizerSawTheSameKindsOfBugs() {
    List<List<String>> verdicts =
        Records.lines("sanitizer.txt").stream().map(line -> List.of(line.split(" ", -1))).toList();

    assertThat(verdicts)
        .map(List::getFirst)
        .containsExactlyInAnyOrderElementsOf(
            kernels().filter(kernel -> !kernel.equals(NOT_RUN_ON_A_GPU)).toList());
    assertThat(verdicts.stream().filter(verdict -> verdict.size() > 1))
        .hasSizeGreaterThanOrEqualTo(20)
        .allMatch(
            verdict -> KINDS_BY_TOOL.get(verdict.get(1)).contains(plantedIn(verdict.getFirst())));
  }

  @Test
  void aFaultNamesKernelBlockThreadArrayOffsetAndLine() {
    assertThat(messageOf("global_read_past_end"))
        .contains("kernel global_read_past_end, block (1,0,0), thread (63,0,0)")
        .contains("bugs.cu:18", "reads 4 bytes at offset 512 of array data (512 bytes)");
    assertThat(messageOf("global_write_before_start")).contains("offset -4 of array fresh");
    assertThat(messageOf("shared_overflows_into_neighbor"))
        .contains("offset 256 of shared array first (256 bytes)");
    assertThat(messageOf("variable_past_end")).contains("offset 512 of variable table");
    assertThat(messageOf("failed_assert")).contains("`data[I] < 127 + fixed` is false");
  }

  @Test
  void aRaceNamesBothAccesses() {
    assertThat(messageOf("two_writers"))
        .contains(
            "thread (32,0,0)",
            "offset 0 of dynamic shared memory",
            "thread (0,0,0) wrote with st.shared");
  }

  @Test
  void anUndefinedValueNamesItsUseAndItsRead() {
    assertThat(messageOf("shared_uninitialized"))
        .containsSubsequence(
            "st.global", "stores a value from ld.shared", "offset 8 of shared array sums");
  }

  @Test
  void withoutChecksOnlyFaultsAreFound() {
    var unchecked = FakeBackend.builder().checks(false);

    assertThat(run("two_writers", false, unchecked)).isEmpty();
    assertThat(run("global_uninitialized", false, unchecked)).isEmpty();
    assertThat(run("null_pointer", false, unchecked))
        .map(Finding::kind)
        .containsExactly(Kind.OUT_OF_BOUNDS);
  }
}

package dev.warpjar.fake;

import static org.assertj.core.api.Assertions.assertThat;

import dev.warpjar.Device;
import dev.warpjar.DeviceArray;
import dev.warpjar.Launch;
import dev.warpjar.fake.kernels.HopperHazards;
import dev.warpjar.model.DeviceFaultException;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BiConsumer;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/**
 * Mistakes with bulk copies, products, clusters and dependent launches are reported, and their
 * sound neighbours are not.
 */
class HopperHazardsTest {
  private static final int WAITS_FIRST = 0;
  private static final int WAITS_LATE = 1;
  private static final int NEVER_WAITS = 2;
  private static final int STARTS_NEXT_FIRST = 3;
  private static final Launch PLAIN = Launch.of(1, 64);
  private static final Launch DEPENDENT = PLAIN.dependent();

  private static List<Finding> findingsOf(String kernel, FakeBackend.Builder settings) {
    FakeBackend fake = settings.build();
    try (Device device = Device.open(fake)) {
      device
          .load(HopperHazards.AREA)
          .kernel(kernel)
          .launch(Launch.of(2, 128), device.upload(IntStream.range(0, 4096).toArray()));
      device.synchronize();
    } catch (DeviceFaultException _) {
      // A wrong byte count stops the kernel, and is a finding too.
    }
    return fake.findings();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          read_before_landing       | DATA_RACE           | Wait at its mbarrier
          stale_parity              | DATA_RACE           | may still be writing
          refill_under_readers      | DATA_RACE           | nothing orders the two
          too_few_bytes_expected    | WRONG_BYTE_COUNT    | 256 bytes more than it expects
          too_many_bytes_expected   | WRONG_BYTE_COUNT    | 512 bytes more than its copies bring
          store_without_fence       | MISSING_PROXY_FENCE | fence.proxy.async
          store_without_barrier     | DATA_RACE           | shared array stage
          write_under_store         | DATA_RACE           | cp.async.bulk.wait_group.read
          read_of_unfinished_store  | DATA_RACE           | without .read
          exit_under_store          | ABSENT_BLOCK        | Wait for the copy
          store_of_unwritten        | UNINITIALIZED_READ  | offset 400 of shared array stage
          map_without_fence         | MISSING_PROXY_FENCE | tensormap::generic.acquire
          product_without_fence     | MISSING_PROXY_FENCE | fence.proxy.async
          product_before_own_copy   | UNINITIALIZED_READ  | shared array stage
          product_of_partly_refilled | MISSING_PROXY_FENCE | fence.proxy.async
          sum_read_in_flight        | REGISTER_IN_FLIGHT  | reads a sum
          factor_written_in_flight  | REGISTER_IN_FLIGHT  | writes an operand
          operand_written_in_flight | DATA_RACE           | wgmma.wait_group
          product_of_unwritten      | UNINITIALIZED_READ  | shared array stage
          race_between_blocks       | DATA_RACE           | cluster.sync()
          relaxed_cluster_barrier   | DATA_RACE           | (512 bytes) in block (
          peer_may_have_exited      | ABSENT_BLOCK        | before a block exits
          peer_may_not_have_started | ABSENT_BLOCK        | may not have started
          stage_freed_under_product | DATA_RACE           | may still be reading
          stage_freed_without_peer  | DATA_RACE           | multicast
          """)
  void inEverySchedule(String pair, Finding.Kind kind, String words) {
    for (int seed = 0; seed < 4; seed++) {
      FakeBackend.Builder settings =
          seed == 0 ? FakeBackend.builder() : FakeBackend.builder().seed(seed);
      assertThat(findingsOf(pair + "_sound", settings)).as("seed %d", seed).isEmpty();
      assertThat(findingsOf(pair + "_wrong", settings))
          .as("seed %d", seed)
          .anySatisfy(
              finding -> {
                assertThat(finding.kind()).isEqualTo(kind);
                assertThat(finding.message()).contains(words, "hopper");
              });
    }
  }

  /** Launches on three arrays, directly and in a graph, and returns the messages. */
  private static List<String> earlyAccesses(
      BiConsumer<HopperHazards, List<DeviceArray.OfInt>> launches) {
    List<List<String>> messages = new ArrayList<>();
    for (boolean isRecorded : new boolean[] {false, true}) {
      FakeBackend fake = FakeBackend.builder().build();
      try (Device device = Device.open(fake)) {
        HopperHazards kernels = HopperHazards.load(device);
        var arrays = Stream.generate(() -> device.upload(new int[64])).limit(4).toList();
        arrays.forEach(DeviceArray.OfInt::toArray);
        if (isRecorded) {
          device.defaultStream().recordGraph(() -> launches.accept(kernels, arrays)).launch();
        } else {
          launches.accept(kernels, arrays);
        }
        device.synchronize();
      }
      assertThat(fake.findings()).allMatch(finding -> finding.kind() == Finding.Kind.EARLY_ACCESS);
      messages.add(fake.findings().stream().map(Finding::message).toList());
    }
    assertThat(messages.getLast()).as("in a graph").hasSameSizeAs(messages.getFirst());
    return messages.getFirst();
  }

  private static List<String> chainOfTwo(Launch second, int order) {
    return earlyAccesses(
        (kernels, arrays) -> {
          kernels.relay(PLAIN, arrays.get(0), arrays.get(1), NEVER_WAITS);
          kernels.relay(second, arrays.get(1), arrays.get(2), order);
        });
  }

  @Test
  void aDependentKernelMustWaitBeforeItReads() {
    assertThat(chainOfTwo(DEPENDENT, WAITS_LATE))
        .singleElement()
        .asString()
        .contains("of array from", "kernel relay may still be writing", "hopper_hazards.cu:");
    assertThat(chainOfTwo(DEPENDENT, WAITS_FIRST)).isEmpty();
    assertThat(chainOfTwo(PLAIN, NEVER_WAITS)).isEmpty();
  }

  @ParameterizedTest
  @CsvSource({STARTS_NEXT_FIRST + ", 1", WAITS_FIRST + ", 0"})
  void itMayOverwriteOnlyWhatTheKernelAheadHasFinishedReading(int orderAhead, int findings) {
    assertThat(
            earlyAccesses(
                (kernels, arrays) -> {
                  kernels.relay(PLAIN, arrays.get(0), arrays.get(1), orderAhead);
                  kernels.relay(DEPENDENT, arrays.get(2), arrays.get(0), NEVER_WAITS);
                }))
        .hasSize(findings);
  }

  @ParameterizedTest
  @CsvSource({STARTS_NEXT_FIRST + ", 1", WAITS_FIRST + ", 0"})
  void itOverlapsAllThatTheKernelAheadHasNotWaitedFor(int orderAhead, int findings) {
    assertThat(
            earlyAccesses(
                (kernels, arrays) -> {
                  kernels.relay(PLAIN, arrays.get(0), arrays.get(1), NEVER_WAITS);
                  kernels.relay(DEPENDENT, arrays.get(0), arrays.get(2), orderAhead);
                  kernels.relay(DEPENDENT, arrays.get(1), arrays.get(3), WAITS_LATE);
                }))
        .hasSize(findings);
  }
}

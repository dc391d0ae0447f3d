package dev.warpjar.fake;

import static org.assertj.core.api.Assertions.assertThat;

import dev.warpjar.Device;
import dev.warpjar.Launch;
import dev.warpjar.fake.Finding.Kind;
import dev.warpjar.fake.kernels.Hazards;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Each kernel that a GPU may get wrong is reported, and its nearest sound neighbour is not. */
class HazardsTest {
  private static List<Finding> findingsOf(String kernel, FakeBackend.Builder settings) {
    FakeBackend fake = settings.build();
    try (Device device = Device.open(fake)) {
      var data = device.upload(IntStream.range(0, 1024).toArray());
      device.load(Hazards.AREA).kernel(kernel).launch(Launch.of(1, 64), data);
      device.synchronize();
    }
    return fake.findings();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      across_shuffle              | DATA_RACE          | __syncwarp()
      across_vote                 | DATA_RACE          | __syncwarp()
      across_match                | DATA_RACE          | __syncwarp()
      across_reduction            | DATA_RACE          | __syncwarp()
      relaxed_reader              | DATA_RACE          | offset 0 of array data
      release_of_another_flag     | DATA_RACE          | offset 0 of array data
      fence_of_another_lane       | DATA_RACE          | offset 20 of array data
      arrival_without_wait        | DATA_RACE          | shared array slots
      write_under_copy            | DATA_RACE          | may still land
      write_to_source_of_copy     | DATA_RACE          | written since it started
      two_copies_to_one_place     | UNINITIALIZED_READ | either may land last
      write_under_tracked_copy    | DATA_RACE          | may still land
      read_before_tracked_copy    | UNINITIALIZED_READ | shared array staged
      shuffle_from_exited         | UNINITIALIZED_READ | reads lane 24
      shuffle_from_outside_mask   | UNINITIALIZED_READ | is not in the mask
      absent_value_through_shared | UNINITIALIZED_READ | lane 8
      masked                      | UNINITIALIZED_READ | shared array slots
      flags_added                 | UNINITIALIZED_READ | shared array slots
      multiplied                  | UNINITIALIZED_READ | shared array slots
      voted                       | UNINITIALIZED_READ | shared array slots
      compared                    | UNINITIALIZED_READ | shared array slots
      byte_of_a_word              | UNINITIALIZED_READ | shared array bytes
      ragged_matrix               | UNINITIALIZED_READ | wmma.load
      cached_read_after_write     | NON_COHERENT_READ  | though this launch writes them
      cached_read_before_atomic   | NON_COHERENT_READ  | which this launch reads
      """)
  void inEverySchedule(String pair, Kind kind, String words) {
    for (int seed = 0; seed < 4; seed++) {
      FakeBackend.Builder settings =
          seed == 0 ? FakeBackend.builder() : FakeBackend.builder().seed(seed);
      assertThat(findingsOf(pair + "_sound", settings)).as("seed %d", seed).isEmpty();
      assertThat(findingsOf(pair + "_wrong", settings))
          .as("seed %d", seed)
          .allMatch(finding -> finding.kind() == kind)
          .anyMatch(finding -> finding.message().contains(words));
    }
  }

  @Test
  void computeSanitizerAlsoTakesNoShuffleOrVoteForABarrier() {
    List<String> verdicts = Records.lines("sanitizer_on_hazards.txt");

    for (String pair :
        List.of("across_shuffle", "across_vote", "across_match", "across_reduction")) {
      assertThat(verdicts).contains(pair + "_wrong racecheck", pair + "_sound");
    }
  }
}

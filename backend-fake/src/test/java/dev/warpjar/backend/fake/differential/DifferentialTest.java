package dev.warpjar.backend.fake.differential;

import static org.assertj.core.api.Assertions.assertThat;

import dev.warpjar.Device;
import dev.warpjar.fake.FakeBackend;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.FieldSource;

/** Replays the GPU's recorded answers on the fake. */
class DifferentialTest {
  /** Their forms are correct programs that share memory or meet, so the checks must stay quiet. */
  private static final List<String> CHECKED = List.of("wmma", "warp", "memory");

  @ParameterizedTest
  @FieldSource("dev.warpjar.backend.fake.differential.FormTable#FAMILIES")
  void agreesWithTheGpu(String family) throws IOException {
    List<Form> forms = FormTable.read(family);
    HardwareRecord record = HardwareRecord.read(family);
    assertThat(List.copyOf(record.answers().keySet()))
        .as("the recorded forms; docs/fake-instructions.md says how to record again")
        .isEqualTo(forms.stream().map(Form::text).distinct().toList());

    FakeBackend fake = FakeBackend.builder().checks(CHECKED.contains(family)).build();
    List<String> disagreements = new ArrayList<>();
    try (Device device = Device.open(fake)) {
      FormRunner.run(
          device,
          forms,
          (form, answer) ->
              compare(form, record.answers().get(form.text()), answer)
                  .ifPresent(how -> disagreements.add(form.text() + ": " + how)));
    }
    assertThat(disagreements).as("disagreements with %s", record.device()).isEmpty();
    assertThat(fake.findings()).isEmpty();
  }

  @ParameterizedTest
  @FieldSource("dev.warpjar.backend.fake.differential.Experiment#FAMILIES")
  void agreesWithHopper(String family) throws IOException {
    HardwareRecord record = HardwareRecord.read(family);
    List<Experiment> experiments = Experiment.of(family);
    assertThat(List.copyOf(record.answers().keySet()))
        .as("the recorded experiments")
        .isEqualTo(experiments.stream().map(Experiment::name).distinct().toList());
    FakeBackend fake = FakeBackend.builder().build();
    try (Device device = Device.open(fake)) {
      assertThat(
              experiments.stream()
                  .filter(
                      each ->
                          !Arrays.equals(
                              Experiment.digest(each.run().apply(device)),
                              record.answers().get(each.name())))
                  .map(Experiment::name))
          .as("disagreements with %s", record.device())
          .isEmpty();
    }
    assertThat(fake.findings()).isEmpty();
  }

  private static Optional<String> compare(Form form, long[] recorded, long[] answer) {
    if (form.tolerance().isExact()) {
      boolean same = Arrays.equals(recorded, HardwareRecord.condense(form, answer));
      return same ? Optional.empty() : Optional.of("another digest; Recorder shows the operands");
    }
    return Mismatch.between(form, recorded, answer).stream().findFirst().map(Mismatch::toString);
  }
}

package dev.warpjar.backend.fake.differential;

import dev.warpjar.Device;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/**
 * Runs families of forms on a GPU, writes the {@link HardwareRecord} of each, and prints the
 * operands on which the fake disagrees. docs/fake-instructions.md has the command.
 */
final class Recorder {
  private Recorder() {}

  /** Takes the folder for the records, and then the families; by default all. */
  public static void main(String[] args) throws IOException {
    List<String> families =
        args.length > 1
            ? List.of(args).subList(1, args.length)
            : Stream.concat(FormTable.FAMILIES.stream(), Experiment.FAMILIES.stream()).toList();
    int disagreements = 0;
    try (Device gpu = Device.open();
        Device fake = FormRunner.openFake()) {
      if (gpu.backend().name().equals(fake.backend().name())) {
        throw new IllegalStateException("Recording needs a GPU and backend-ffm on the class path.");
      }
      for (String family : families) {
        disagreements +=
            Experiment.FAMILIES.contains(family)
                ? recordExperiments(gpu, fake, Path.of(args[0]), family)
                : record(gpu, fake, Path.of(args[0]), family);
      }
    }
    System.exit(disagreements == 0 ? 0 : 1);
  }

  private static int record(Device gpu, Device fake, Path folder, String family)
      throws IOException {
    List<Form> forms = FormTable.read(family);
    Map<Form, long[]> answers = new HashMap<>();
    FormRunner.run(gpu, forms, answers::put);
    HardwareRecord record = new HardwareRecord(gpu.caps().name());
    forms.forEach(form -> record.add(form, answers.get(form)));
    record.write(folder, family);

    List<String> report = new ArrayList<>();
    FormRunner.run(
        fake,
        forms,
        (form, answer) -> {
          List<Mismatch> wrong = Mismatch.between(form, answers.get(form), answer);
          if (!wrong.isEmpty()) {
            report.add(
                "%s%n  %d words, first %s".formatted(form.text(), wrong.size(), wrong.getFirst()));
          }
        });
    report.forEach(System.out::println);
    System.out.printf(
        "%s: %d of %d forms agree%n", family, forms.size() - report.size(), forms.size());
    return report.size();
  }

  /** Keeps the GPU's bytes in the folder too, where the fake's differ. */
  private static int recordExperiments(Device gpu, Device fake, Path folder, String family)
      throws IOException {
    List<Experiment> experiments = Experiment.of(family);
    HardwareRecord record = new HardwareRecord(gpu.caps().name());
    int wrong = 0;
    for (Experiment experiment : experiments) {
      byte[] answer = experiment.run().apply(gpu);
      record.answers().put(experiment.name(), Experiment.digest(answer));
      int first = Arrays.mismatch(answer, experiment.run().apply(fake));
      if (first >= 0) {
        Path file =
            Files.write(folder.resolve(family + experiments.indexOf(experiment) + ".bin"), answer);
        System.out.printf("%s: from byte %d of %s%n", experiment.name(), first, file.getFileName());
        wrong++;
      }
    }
    record.write(folder, family);
    System.out.printf(
        "%s: %d of %d experiments agree%n", family, experiments.size() - wrong, experiments.size());
    return wrong;
  }
}

package dev.warpjar.backend.fake.differential;

import dev.warpjar.Device;
import dev.warpjar.Kernel;
import dev.warpjar.KernelModule;
import dev.warpjar.Launch;
import dev.warpjar.fake.FakeBackend;
import java.util.List;
import java.util.function.BiConsumer;
import java.util.stream.Gatherers;

/** Runs forms on a device, real or fake, through the public API. */
final class FormRunner {
  private static final int FORMS_PER_MODULE = 64;

  private FormRunner() {}

  static Device openFake() {
    return Device.open(FakeBackend.builder().checks(false).build());
  }

  /** Hands over each form's answer: a row for each output, and then the scratch memory. */
  static void run(Device device, List<Form> forms, BiConsumer<Form, long[]> answers) {
    for (List<Form> batch :
        forms.stream().gather(Gatherers.windowFixed(FORMS_PER_MODULE)).toList()) {
      try (KernelModule module = device.loadPtx(FormKernel.module(batch))) {
        for (int i = 0; i < batch.size(); i++) {
          Form form = batch.get(i);
          answers.accept(form, answer(device, module.kernel(FormKernel.name(i)), form));
        }
      }
    }
  }

  private static long[] answer(Device device, Kernel kernel, Form form) {
    long[] inputs = Cases.inputs(form);
    long[] scratch = Cases.scratch(form);
    int outputWords = form.outputs().size() * form.cases();
    long[] before = new long[outputWords + scratch.length];
    System.arraycopy(scratch, 0, before, outputWords, scratch.length);
    try (var in = device.upload(inputs);
        var out = device.upload(before)) {
      Launch launch = Launch.of(form.cases() / FormKernel.BLOCK, FormKernel.BLOCK);
      kernel.launch(launch, in, out, out.slice(outputWords, scratch.length));
      return out.toArray();
    } catch (RuntimeException e) {
      throw new IllegalStateException("cannot run " + form.text(), e);
    }
  }
}

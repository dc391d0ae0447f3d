package dev.warpjar.backend.fake.differential;

import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** One word of an answer in which the fake is further from the GPU than its form allows. */
record Mismatch(Form form, int word, long gpu, long fake) {
  static List<Mismatch> between(Form form, long[] gpu, long[] fake) {
    List<Operand> outputs = form.outputs();
    int cases = form.cases();
    return IntStream.range(0, gpu.length)
        .filter(word -> gpu[word] != fake[word])
        .filter(
            word ->
                word / cases >= outputs.size()
                    || !form.tolerance().allows(outputs.get(word / cases), gpu[word], fake[word]))
        .mapToObj(word -> new Mismatch(form, word, gpu[word], fake[word]))
        .toList();
  }

  @Override
  public String toString() {
    int cases = form.cases();
    int inScratch = word - form.outputs().size() * cases;
    int thread = inScratch < 0 ? word % cases : inScratch * Long.BYTES / Cases.SCRATCH_BYTES;
    long[] inputs = Cases.inputs(form);
    String operands =
        IntStream.range(0, form.inputs().size())
            .mapToObj(row -> Long.toHexString(inputs[row * cases + thread]))
            .collect(Collectors.joining(" "));
    String place = inScratch < 0 ? "output " + word / cases : "memory";
    return "thread %d (%s), %s: GPU %x, fake %x".formatted(thread, operands, place, gpu, fake);
  }
}

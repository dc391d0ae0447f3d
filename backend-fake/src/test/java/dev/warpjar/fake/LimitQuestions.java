package dev.warpjar.fake;

import dev.warpjar.Device;
import dev.warpjar.Kernel;
import dev.warpjar.Launch;
import dev.warpjar.fake.kernels.Appetites;
import dev.warpjar.model.DeviceLimit;
import java.util.ArrayList;
import java.util.List;

/**
 * Asks a fresh device what it allows. A question is a list of steps such as {@code set STACK_BYTES
 * 4096, recurse 20}, and its answer has a word for each. src/test/hardware/limits.sh asks a GPU.
 */
final class LimitQuestions {
  private static final Launch ONE = Launch.of(1, 1);

  private LimitQuestions() {}

  /** Answers on standard error, since kernels print to standard output. */
  public static void main(String[] question) {
    try (Device gpu = Device.open()) {
      System.err.println("answer: " + answer(gpu, question[0]));
    }
  }

  static String answer(Device gpu, String question) {
    List<String> answers = new ArrayList<>();
    for (String step : question.split(", ", -1)) {
      try {
        answers.add(String.valueOf(take(gpu, step.split(" ", -1))));
      } catch (RuntimeException refusal) {
        answers.add(refusal.getClass().getSimpleName());
      }
    }
    return String.join(" ", answers);
  }

  private static Object take(Device gpu, String[] step) {
    switch (step[0]) {
      case "get" -> {
        return gpu.limit(DeviceLimit.valueOf(step[1]));
      }
      case "set" -> gpu.setLimit(DeviceLimit.valueOf(step[1]), Long.parseLong(step[2]));
      case "most_threads" -> {
        return kernel(gpu, step[1]).attributes().maxThreadsPerBlock();
      }
      case "many_registers" ->
          kernel(gpu, step[0])
              .launch(Launch.of(1, Integer.parseInt(step[1])), 1, gpu.upload(new double[96]));
      case "print_lines" -> kernel(gpu, step[0]).launch(ONE, Integer.parseInt(step[1]));
      default -> {
        var out = gpu.allocateInts(1);
        kernel(gpu, step[0]).launch(ONE, Integer.parseInt(step[1]), out);
        return out.toArray()[0];
      }
    }
    gpu.synchronize();
    return "done";
  }

  private static Kernel kernel(Device gpu, String name) {
    return gpu.load(Appetites.AREA).kernel(name);
  }
}

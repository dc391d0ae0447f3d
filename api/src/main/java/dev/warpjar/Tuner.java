package dev.warpjar;

import dev.warpjar.model.DeviceCaps;
import dev.warpjar.runtime.TuningFile;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.regex.Pattern;

/**
 * Finds the fastest of several ways to do some work on this GPU, and remembers it by GPU, driver
 * and code, across restarts with {@link DeviceOptions#withTunings}.
 *
 * <p>A trial is recorded as a graph, so it queues its work on this tuner's stream. All memory that
 * it is given or can reach is saved first and put back, so no other stream may use that meanwhile.
 */
public final class Tuner {
  private static final Pattern IDENTITY = Pattern.compile(".*@\\p{XDigit}{1,8}");

  private final DeviceStream stream;
  private final TuningFile file;
  private final String gpu;

  Tuner(DeviceStream stream, TuningFile file) {
    DeviceCaps caps = stream.device().caps();
    this.stream = stream;
    this.file = file;
    this.gpu =
        "%s, %s multiprocessors, CUDA %s: "
            .formatted(
                caps.name(), caps.multiprocessorCount(), stream.device().context.driver.version());
  }

  /**
   * Returns one whose trials run on this stream, instead of the default stream.
   *
   * @throws IllegalArgumentException if the stream is another device's
   */
  @SuppressWarnings("ReferenceEquality")
  public Tuner on(DeviceStream other) {
    if (other.device() != stream.device()) {
      throw new IllegalArgumentException(
          "The tuner and the stream belong to different Devices. Take both from one.");
    }
    return new Tuner(other, file);
  }

  /**
   * Returns the instance of a template that does a trial fastest. Those that the GPU refuses are
   * skipped.
   *
   * @param key what else the answer depends on, such as a size. Its text is stored
   * @throws LaunchException the first refusal, if all are refused
   */
  public <K extends KernelFamily.Instance> K fastest(
      KernelFamily<K> family, Object key, Consumer<? super K> trial) {
    return fastest(
        family.all().getFirst().kernel(),
        family.all(),
        it -> it.kernel().signature().name(),
        key,
        trial);
  }

  /**
   * As for a family, among the shapes in which one kernel can be launched. The trial gets each on
   * this tuner's stream.
   */
  public Launch fastest(
      Kernel kernel, List<Launch> shapes, Object key, Consumer<? super Launch> trial) {
    if (shapes.isEmpty()) {
      throw new IllegalArgumentException("There are no shapes to choose from. Give at least one.");
    }
    return fastest(kernel, shapes, Launch::toString, key, shape -> trial.accept(shape.on(stream)));
  }

  private <C> C fastest(
      Kernel kernel,
      List<C> candidates,
      Function<C, String> nameOf,
      Object key,
      Consumer<? super C> trial) {
    if (IDENTITY.matcher(key.toString()).matches()) {
      throw new IllegalArgumentException(
          "The key %s has another text in every run. Give a number, a string, a list or a record."
              .formatted(key));
    }
    List<String> names = candidates.stream().map(nameOf).toList();
    String subject =
        "%s of %s, among %08x, for %s"
            .formatted(
                kernel.signature().name(), kernel.module.request().sha256(), names.hashCode(), key);
    int known = recall(subject).map(names::indexOf).orElse(-1);
    if (known >= 0) {
      return candidates.get(known);
    }
    C best = Trials.fastest(stream, candidates, trial);
    remember(subject, nameOf.apply(best));
    return best;
  }

  /**
   * Returns what was last {@linkplain #remember remembered} for this kind of GPU and this driver.
   */
  public Optional<String> recall(String subject) {
    return file.find(gpu + subject);
  }

  /**
   * Stores a choice that a library has timed itself.
   *
   * @param subject all else that the choice depends on, such as the hash of the code and the size
   */
  public void remember(String subject, String choice) {
    file.put(gpu + subject, Objects.requireNonNull(choice, "choice"));
  }
}

package dev.warpjar.junit;

import dev.warpjar.fake.DeviceProfile;
import dev.warpjar.fake.FakeBackend;
import dev.warpjar.ptx.PtxTier;
import dev.warpjar.spi.Backend;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeSet;
import java.util.function.Supplier;
import org.junit.jupiter.api.extension.ExtensionConfigurationException;

/**
 * Where some runs of a test take place.
 *
 * @param backends makes each run's backend. A fake of its own keeps its findings from the next
 */
record Target(String name, Supplier<Backend> backends) {
  private static final Map<String, DeviceProfile> PROFILES =
      Map.of(
          "T4",
          DeviceProfile.T4,
          "A100",
          DeviceProfile.A100,
          "L4",
          DeviceProfile.L4,
          "H100",
          DeviceProfile.H100,
          "RTX_5090",
          DeviceProfile.RTX_5090);

  /** Returns a real backend itself, and the fake in each profile and with each seed. */
  static List<Target> of(Backend backend, KernelTest test) {
    if (!(backend instanceof FakeBackend)) {
      return List.of(new Target(backend.name(), () -> backend));
    }
    List<Target> targets = new ArrayList<>();
    for (Optional<String> profile : orDefault(List.of(test.profiles()))) {
      DeviceProfile imitated = profile.map(Target::profile).orElse(DeviceProfile.H100);
      for (Optional<Long> seed : orDefault(Arrays.stream(test.seeds()).boxed().toList())) {
        FakeBackend.Builder fake =
            FakeBackend.builder().profile(imitated).strict(test.strict()).counting(test.counting());
        seed.ifPresent(fake::seed);
        String name =
            backend.name()
                + profile.map(" "::concat).orElse("")
                + seed.map(value -> ", seed " + value).orElse("");
        targets.add(new Target(name, fake::build));
      }
    }
    return targets;
  }

  private static <T> List<Optional<T>> orDefault(List<T> choices) {
    return choices.isEmpty()
        ? List.of(Optional.empty())
        : choices.stream().map(Optional::of).toList();
  }

  private static DeviceProfile profile(String name) {
    DeviceProfile known = PROFILES.get(name);
    if (known == null && !name.startsWith("sm_")) {
      throw new ExtensionConfigurationException(
          "There is no profile '%s'. Name one of %s, or a capability such as sm_86."
              .formatted(name, new TreeSet<>(PROFILES.keySet())));
    }
    return known != null ? known : DeviceProfile.of(PtxTier.parse(name));
  }
}

package dev.warpjar.tck.run;

import java.util.List;
import java.util.function.Consumer;
import java.util.stream.Stream;

/**
 * One way to break a backend.
 *
 * @param rule the rule that must catch it
 * @param symptom part of that rule's complaint, which shows that it failed for this reason
 */
record Defect(String rule, String what, String symptom, Consumer<BrokenBackend> change) {
  /** Describes a defect that is one of the mechanical mutants. */
  static Defect mutant(String rule, String name, String symptom) {
    return new Defect(rule, "has the mistake " + name, symptom, backend -> backend.mutates(name));
  }

  /** Lists a defect, at least, for each of the backend's rules. */
  static List<Defect> all() {
    return Stream.of(
            DeviceDefects.ALL,
            ModuleDefects.ALL,
            LaunchDefects.ALL,
            MemoryDefects.ALL,
            OrderDefects.ALL,
            ThreadAndErrorDefects.ALL,
            PoolDefects.ALL,
            GraphDefects.ALL,
            FeatureDefects.ALL,
            MutantDefects.ALL)
        .flatMap(List::stream)
        .toList();
  }

  @Override
  public String toString() {
    return rule + " catches a backend that " + what;
  }
}

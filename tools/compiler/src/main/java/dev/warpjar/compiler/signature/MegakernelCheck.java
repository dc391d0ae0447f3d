package dev.warpjar.compiler.signature;

import dev.warpjar.compiler.model.BuildException;
import dev.warpjar.compiler.signature.MegakernelInterface.Phase;
import dev.warpjar.compiler.signature.MegakernelInterface.Scratch;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;

/** Refuses a declaration that C++ accepts and no planner could run. */
final class MegakernelCheck {
  /** The planner's search for the leanest order doubles with each buffer. */
  private static final int MAX_BUFFERS = 12;

  private final MegakernelInterface megakernel;
  private final Map<String, Phase> phases = new LinkedHashMap<>();
  private final Set<String> acyclic = new HashSet<>();

  MegakernelCheck(MegakernelInterface megakernel) {
    this.megakernel = megakernel;
    megakernel.phases().forEach(phase -> phases.put(phase.name(), phase));
  }

  void run() {
    if (phases.isEmpty()) {
      throw refusal("has no phase: add phase(FUNCTION)");
    }
    phases.values().forEach(phase -> follow(phase, new ArrayList<>()));
    if (megakernel.condition().isPresent() && phases.values().stream().anyMatch(Phase::votes)) {
      throw refusal("has both until() and votes(): stop in one way");
    }
    int threads = megakernel.threads();
    if (threads < 32 || threads > 1024 || threads % 32 != 0) {
      throw refusal("asks for threads(" + threads + "): give a multiple of 32, up to 1024");
    }
    if (megakernel.scratch().size() > MAX_BUFFERS) {
      throw refusal("has more than " + MAX_BUFFERS + " scratch buffers: merge some");
    }
    megakernel.scratch().forEach(this::check);
  }

  private void follow(Phase phase, List<String> path) {
    if (acyclic.contains(phase.name())) {
      return;
    }
    int first = path.indexOf(phase.name());
    path.add(phase.name());
    if (first >= 0) {
      throw refusal(
          "has a cycle, %s: remove one after(). Each round follows the whole round before it anyway"
              .formatted(String.join(" after ", path.subList(first, path.size()))));
    }
    for (String earlier : phase.after()) {
      if (!phases.containsKey(earlier)) {
        throw refusal(
            "puts %s after %s, which is not one of its phases: choose from %s"
                .formatted(phase.name(), earlier, phases.keySet()));
      }
      follow(Objects.requireNonNull(phases.get(earlier)), path);
    }
    path.removeLast();
    acyclic.add(phase.name());
  }

  private void check(Scratch buffer) {
    long[] terms = {buffer.bytesPerItem(), buffer.bytesPerBlock(), buffer.fixedBytes()};
    if ((terms[0] | terms[1] | terms[2]) <= 0) {
      throw refusal(
          "gives scratch %s no size, or a negative one: use per_item(N), per_block(N) or fixed(N)"
              .formatted(buffer.name()));
    }
    if (phases.values().stream().noneMatch(phase -> phase.uses().contains(buffer.name()))) {
      throw refusal(
          "has no phase that uses scratch %1$s: add uses(%1$s) to one, or remove it"
              .formatted(buffer.name()));
    }
  }

  private BuildException refusal(String what) {
    return refusal(megakernel.name(), what);
  }

  static BuildException refusal(String name, String what) {
    return new BuildException("megakernel " + name + " " + what);
  }
}

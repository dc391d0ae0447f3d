package dev.warpjar.megakernel;

import dev.warpjar.BindingV1;
import dev.warpjar.DeviceStream;
import dev.warpjar.KernelModule;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BiConsumer;

/**
 * What generated code calls to describe a megakernel, clause by clause. Jars that were built
 * against this version, and against namespace {@code megakernel_v1} of the header, keep working in
 * every later release. Programs have no need of it.
 */
public final class MegakernelBindingV1 {
  private final String name;
  private final int threads;
  private final List<PhaseGraph.Buffer> buffers = new ArrayList<>();
  private final List<Clause> phases = new ArrayList<>();
  private PhaseGraph.Stop stop = PhaseGraph.Stop.COUNT;
  private List<String> usedByCondition = List.of();

  private record Clause(String name, String entry, List<String> after, List<String> uses) {}

  /** Starts a megakernel without clauses, whose blocks have this many threads. */
  public MegakernelBindingV1(String name, int threads) {
    this.threads = threads;
    this.name = name;
  }

  /** Adds the next scratch buffer, whose size is the sum of three terms. */
  public void scratch(String buffer, long bytesPerItem, long bytesPerBlock, long fixedBytes) {
    buffers.add(new PhaseGraph.Buffer(buffer, bytesPerItem, bytesPerBlock, fixedBytes));
  }

  /** Adds the next phase, whose own kernel has the name {@code entry} in PTX. */
  public void phase(String phase, String entry, List<String> after, List<String> uses) {
    phases.add(new Clause(phase, entry, after, uses));
  }

  /** Says that the device can end a run: by a function that uses these buffers, or by votes. */
  public void condition(boolean isFunction, List<String> uses) {
    stop = isFunction ? PhaseGraph.Stop.FUNCTION : PhaseGraph.Stop.VOTES;
    usedByCondition = uses;
  }

  /**
   * Finds the kernels in a module.
   *
   * @throws IllegalArgumentException if the phases form a cycle, or a name is not declared
   */
  public <S> Megakernel<S> bind(
      KernelModule module,
      String finishEntry,
      String fusedEntry,
      BiConsumer<BindingV1.Writer, S> stateWriter) {
    List<String> entries = phases.stream().map(Clause::entry).toList();
    return new Megakernel<>(
        graph(),
        new KernelSet(module, name, threads, entries, finishEntry, fusedEntry),
        stateWriter);
  }

  PhaseGraph graph() {
    List<String> phaseNames = phases.stream().map(Clause::name).toList();
    List<String> bufferNames = buffers.stream().map(PhaseGraph.Buffer::name).toList();
    return new PhaseGraph(
        name,
        phases.stream()
            .map(
                p ->
                    new PhaseGraph.Phase(
                        p.name, mask(p.after, phaseNames), mask(p.uses, bufferNames)))
            .toList(),
        buffers,
        stop,
        mask(usedByCondition, bufferNames));
  }

  private int mask(List<String> members, List<String> declared) {
    int mask = 0;
    for (String member : members) {
      if (!declared.contains(member)) {
        throw new IllegalArgumentException(
            "%s names %s, but declares only %s. Build it again.".formatted(name, member, declared));
      }
      mask |= 1 << declared.indexOf(member);
    }
    return mask;
  }

  /** Returns an iteration that runs on a stream, unless it names another. */
  public static Iteration orOn(Iteration iteration, DeviceStream stream) {
    return iteration.stream != null ? iteration : iteration.on(stream);
  }
}

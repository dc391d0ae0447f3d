package dev.warpjar.backend.fake.link;

import dev.warpjar.backend.fake.memory.Allocation;
import dev.warpjar.backend.fake.memory.Space;
import dev.warpjar.backend.fake.program.InvalidPtx;
import dev.warpjar.backend.fake.program.Routine;
import dev.warpjar.backend.fake.program.Scope;
import dev.warpjar.backend.fake.program.Symbol;
import dev.warpjar.ptx.syntax.CppNames;
import dev.warpjar.ptx.syntax.PtxFunction;
import dev.warpjar.ptx.syntax.PtxModule;
import dev.warpjar.ptx.syntax.Variable;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** A module on a device: its functions checked and flattened, and its variables in memory. */
public final class ModuleImage {
  private static final int FUNCTION_SPACING = 16;

  public final PtxModule ptx;

  final Scope scope = new Scope(null);

  /** The functions whose addresses are taken, any of which an indirect call may reach. */
  final Set<String> addressed = new LinkedHashSet<>();

  private final Map<String, Routine> routines = new LinkedHashMap<>();
  private final Map<String, Long> functionAddresses = new HashMap<>();
  private final Map<Symbol.Memory, Allocation> variables = new LinkedHashMap<>();
  private final List<Symbol.Memory> declared = new ArrayList<>();

  /**
   * Checks a module, given the functions that the system supplies.
   *
   * @throws InvalidPtx if a driver would refuse it
   */
  public ModuleImage(PtxModule ptx, Set<String> systemFunctions) {
    this.ptx = ptx;
    if (ptx.addressBits() != Long.SIZE) {
      throw new InvalidPtx(1, "the module has 32-bit addresses: add .address_size 64");
    }
    for (Variable variable : ptx.variables()) {
      if (!variable.isExtern() || scope.find(variable.name()) == null) {
        declared.add(new Symbol.Memory(variable));
        scope.declare(variable.name(), declared.getLast());
      }
    }
    for (PtxFunction function : ptx.functions()) {
      String name = ptx.aliases().getOrDefault(function.name(), function.name());
      scope.declare(function.name(), new Symbol.Function(name));
      functionAddresses.putIfAbsent(
          name, Space.CODE + (long) FUNCTION_SPACING * functionAddresses.size());
    }
    for (PtxFunction function : ptx.functions()) {
      if (function.isDefined()) {
        Routine routine = new Routine(function, scope, ptx.files());
        routines.put(function.name(), routine);
        addressed.addAll(routine.addressed);
        declared.addAll(routine.declared);
      }
    }
    routines.values().forEach(routine -> requireDefinitions(routine, systemFunctions));
  }

  private void requireDefinitions(Routine routine, Set<String> systemFunctions) {
    for (String callee : routine.callees) {
      if (!routines.containsKey(callee) && !systemFunctions.contains(callee)) {
        throw undefined(routine, callee);
      }
    }
    for (Symbol.Memory memory : routine.mentioned) {
      if (memory.variable.isExtern() && !memory.variable.space().equals("shared")) {
        throw undefined(routine, memory.variable.name());
      }
    }
  }

  private static InvalidPtx undefined(Routine user, String name) {
    return new InvalidPtx(
        user.function.line(),
        "%s uses %s, which is declared but not defined: define it in this module"
            .formatted(CppNames.of(user.function.name()), CppNames.of(name)));
  }

  /** Gives each global and constant variable its memory and its first value. */
  public void placeVariables(Function<Variable, Allocation> allocator) {
    for (Symbol.Memory memory : declared) {
      Variable variable = memory.variable;
      if (!variable.isExtern() && Set.of("global", "const", "tex").contains(variable.space())) {
        variables.put(memory, allocator.apply(variable));
      }
    }
    variables.forEach((memory, place) -> new Initializer(this, memory.variable, place).write());
  }

  public Collection<Allocation> allocations() {
    return variables.values();
  }

  public Optional<Allocation> variable(String name) {
    return scope.find(name) instanceof Symbol.Memory memory
        ? Optional.ofNullable(variables.get(memory))
        : Optional.empty();
  }

  public Optional<Routine> kernel(String name) {
    return Optional.ofNullable(routines.get(name)).filter(routine -> routine.function.isKernel());
  }

  @Nullable Routine routine(String name) {
    return routines.get(name);
  }

  @Nullable Allocation allocationOf(Symbol.Memory memory) {
    return variables.get(memory);
  }

  long addressOf(String function) {
    return Objects.requireNonNull(functionAddresses.get(function));
  }
}

package dev.warpjar.backend.fake.link;

import dev.warpjar.backend.fake.memory.Allocation;
import dev.warpjar.backend.fake.memory.Page;
import dev.warpjar.backend.fake.program.InvalidPtx;
import dev.warpjar.backend.fake.program.Symbol;
import dev.warpjar.ptx.syntax.CppNames;
import dev.warpjar.ptx.syntax.Operand;
import dev.warpjar.ptx.syntax.Variable;
import java.util.List;

/** Writes the value that a module's variable starts with. */
record Initializer(ModuleImage module, Variable variable, Allocation place) {
  void write() {
    // The fields of a texture or a sampler are not data.
    if (!variable.type().endsWith("ref")) {
      variable.initializer().ifPresent(value -> write(value, 0, 0, variable.sizeBytes()));
    }
  }

  private void write(Operand value, int depth, long offset, long room) {
    int scalarBytes = Variable.bytesOf(variable.type());
    if (!(value instanceof Operand.Vector(List<Operand> elements))) {
      Page page = place.page(place.address + offset);
      page.put((int) (place.address + offset - page.base), Math.min(scalarBytes, 8), bits(value));
      return;
    }
    List<Long> extents = variable.dimensions();
    boolean nested =
        depth < extents.size()
            && !elements.isEmpty()
            && elements.getFirst() instanceof Operand.Vector;
    long step = nested ? room / Math.max(1, extents.get(depth)) : scalarBytes;
    if (elements.size() * Math.max(step, scalarBytes) > room) {
      throw invalid("has more values than elements: remove some");
    }
    for (int i = 0; i < elements.size(); i++) {
      write(elements.get(i), depth + 1, offset + i * step, step);
    }
  }

  private long bits(Operand value) {
    return switch (value) {
      // Generic addresses of global and constant memory are the same as their own.
      case Operand.Generic(Operand target) -> bits(target);
      case Operand.Offset(Operand base, long bytes) -> bits(base) + bytes;
      case Operand.Masked(long mask, Operand whole) ->
          (bits(whole) & mask) >>> Long.numberOfTrailingZeros(mask);
      case Operand.Name(String name, _) -> addressOf(name);
      default ->
          Literals.bits(value, variable.type())
              .orElseThrow(() -> invalid("starts as something that is no constant: correct it"));
    };
  }

  private long addressOf(String name) {
    Symbol symbol = module.scope.find(name);
    if (symbol instanceof Symbol.Function(String function)) {
      module.addressed.add(function);
      return module.addressOf(function);
    }
    Allocation target = symbol instanceof Symbol.Memory memory ? module.allocationOf(memory) : null;
    if (target == null) {
      throw invalid("points to " + name + ", which is no global or constant: define that");
    }
    return target.address;
  }

  private InvalidPtx invalid(String problem) {
    return new InvalidPtx(variable.line(), CppNames.of(variable.name()) + " " + problem);
  }
}

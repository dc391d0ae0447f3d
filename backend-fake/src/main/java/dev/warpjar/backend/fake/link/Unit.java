package dev.warpjar.backend.fake.link;

import dev.warpjar.backend.fake.code.Callee;
import dev.warpjar.backend.fake.code.Callee.Place;
import dev.warpjar.backend.fake.code.Program;
import dev.warpjar.backend.fake.program.Arrangement;
import dev.warpjar.backend.fake.program.InvalidPtx;
import dev.warpjar.backend.fake.program.Routine;
import dev.warpjar.backend.fake.program.Symbol;
import dev.warpjar.ptx.syntax.CppNames;
import dev.warpjar.ptx.syntax.Variable;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.IntStream;

/** One function within a program: where its steps, its slots and its frame's variables lie. */
final class Unit {
  private static final int MAX_FRAME_BYTES = 512 << 10;

  // The return address and a few registers, as in a recursive Fibonacci function.
  private static final int SAVED_BYTES = 24;

  final Routine routine;
  final Arrangement arrangement;
  int entry;
  int firstSlot = Program.RESERVED_SLOTS;
  int frameAlignment = 16;

  int gpuFrameBytes;

  /** The most stack that its callers hold on a GPU, recursion aside. */
  long stackBelow;

  private final Map<Symbol.Memory, Integer> frameOffsets = new HashMap<>();
  private int frameBytes;

  Unit(Routine routine) {
    this.routine = routine;
    arrangement = new Arrangement(routine);
    if (!routine.function.isKernel()) {
      routine.results.forEach(this::place);
      routine.parameters.forEach(this::place);
    }
    // Local arrays come last, so that an index beyond them leaves the stack.
    for (String space : List.of("param", "local")) {
      routine.declared.stream()
          .filter(memory -> memory.variable.space().equals(space))
          .forEach(this::place);
    }
  }

  private void place(Symbol symbol) {
    if (symbol instanceof Symbol.Memory memory) {
      Variable variable = memory.variable;
      int alignment = variable.alignmentBytes();
      long offset = Math.ceilDiv((long) frameBytes, alignment) * alignment;
      if (Math.max(alignment, offset + variable.sizeBytes()) > MAX_FRAME_BYTES) {
        throw new InvalidPtx(
            variable.line(), "a thread has at most 512 KiB of local memory: use global memory");
      }
      frameOffsets.put(memory, (int) offset);
      frameBytes = (int) (offset + Math.max(1, variable.sizeBytes()));
      frameAlignment = Math.max(frameAlignment, alignment);
    }
  }

  int frameBytes() {
    return frameBytes;
  }

  long localBytes() {
    return routine.declared.stream()
        .map(memory -> memory.variable)
        .filter(variable -> variable.space().equals("local"))
        .mapToLong(Variable::sizeBytes)
        .sum();
  }

  int endSlot() {
    return firstSlot + arrangement.slots.count();
  }

  int slotOf(Symbol.Register register, int part) {
    return firstSlot + arrangement.slots.of(register.first() + part);
  }

  int positionOf(int line) {
    return entry + arrangement.positionOf(line);
  }

  boolean holds(int position) {
    return position >= entry && position - entry < arrangement.entries.size();
  }

  int lineAt(int position) {
    return arrangement.entries.get(position - entry).line();
  }

  boolean isInFrame(Symbol.Memory memory) {
    return frameOffsets.containsKey(memory);
  }

  int frameOffsetOf(Symbol.Memory memory) {
    return Objects.requireNonNull(frameOffsets.get(memory));
  }

  List<Place> placesOf(Symbol symbol) {
    if (symbol instanceof Symbol.Register register) {
      return IntStream.range(0, register.parts())
          .mapToObj(part -> new Place(true, slotOf(register, part), register.partBytes()))
          .toList();
    }
    var memory = (Symbol.Memory) symbol;
    return List.of(new Place(false, frameOffsetOf(memory), (int) memory.variable.sizeBytes()));
  }

  private List<Place> placesOf(List<Symbol> symbols) {
    return symbols.stream().flatMap(symbol -> placesOf(symbol).stream()).toList();
  }

  /** Estimates its frame on a GPU from below: its local arrays, and what any caller saves. */
  int estimateGpuFrameBytes() {
    boolean saves =
        !routine.function.isKernel() && (routine.callsIndirectly() || !routine.callees.isEmpty());
    return (int) Math.ceilDiv(localBytes(), Long.BYTES) * Long.BYTES + (saves ? SAVED_BYTES : 0);
  }

  Callee asCallee() {
    List<Symbol> parameters = routine.function.isKernel() ? List.of() : routine.parameters;
    return new Callee(
        CppNames.of(routine.function.name()),
        entry,
        firstSlot,
        endSlot(),
        frameBytes,
        gpuFrameBytes,
        placesOf(parameters),
        placesOf(routine.results));
  }
}

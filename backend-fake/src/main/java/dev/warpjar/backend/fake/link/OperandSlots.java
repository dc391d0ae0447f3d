package dev.warpjar.backend.fake.link;

import dev.warpjar.backend.fake.code.Access;
import dev.warpjar.backend.fake.code.DataFlow.Value;
import dev.warpjar.backend.fake.code.Ordering;
import dev.warpjar.backend.fake.code.Program;
import dev.warpjar.backend.fake.decode.Operation;
import dev.warpjar.backend.fake.decode.UnsupportedInstruction;
import dev.warpjar.backend.fake.machine.Warp;
import dev.warpjar.backend.fake.memory.Allocation;
import dev.warpjar.backend.fake.memory.Page;
import dev.warpjar.backend.fake.memory.Space;
import dev.warpjar.backend.fake.program.Scope;
import dev.warpjar.backend.fake.program.Symbol;
import dev.warpjar.ptx.syntax.Operand;
import dev.warpjar.ptx.syntax.Variable;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.LongSupplier;
import java.util.function.LongUnaryOperator;
import java.util.stream.IntStream;

/** Finds the slots of one instruction's operands. */
final class OperandSlots {
  private static final long LOW_WORD = 0xFFFF_FFFFL;

  /** What fills the temporaries that the instruction reads. */
  final List<Operation> preludes = new ArrayList<>(0);

  /** The registers that have been asked for as destinations. */
  final List<Value> written = new ArrayList<>(1);

  private final Linker linker;
  private final Unit unit;
  private final Scope scope;

  OperandSlots(Linker linker, Unit unit, Scope scope) {
    this.linker = linker;
    this.unit = unit;
    this.scope = scope;
  }

  int source(Operand operand, String type) {
    return switch (operand) {
      case Operand.Negated(Operand.Name register) -> source(register, type);
      case Operand.Not(Operand.Name predicate) -> derived(source(predicate, "pred"), p -> p ^ 1);
      case Operand.Name name when scope.find(name.name()) == null -> special(name);
      case Operand.Name name when scope.find(name.name()) instanceof Symbol.Register register ->
          part(register, name.selector());
      case Operand.Name _, Operand.Offset _, Operand.Element _ -> {
        Access at = locate(operand, Space.GENERIC, Ordering.WEAK);
        yield at.slot() == linker.slots.constant(0)
            ? linker.slots.constant(at.offset())
            : derived(at.slot(), base -> base + at.offset());
      }
      default ->
          linker.slots.constant(
              Literals.bits(operand, type)
                  .orElseThrow(() -> new UnsupportedInstruction("an operand is no scalar")));
    };
  }

  int[] sources(Operand operand, String type) {
    if (operand instanceof Operand.Vector(List<Operand> elements) && !elements.isEmpty()) {
      return elements.stream().mapToInt(element -> source(element, type)).toArray();
    }
    return wholeRegister(operand).orElseGet(() -> new int[] {source(operand, type)});
  }

  int destination(Operand operand) {
    int slot = writable(operand);
    written.add(new Value(slot, widthOf(operand), false));
    return slot;
  }

  private int writable(Operand operand) {
    if (operand instanceof Operand.Name(String name, String selector)) {
      if (scope.find(name) instanceof Symbol.Register register) {
        return part(register, selector);
      }
      if (name.equals("_")) {
        return Program.SINK;
      }
    }
    throw new UnsupportedInstruction("its destination is no register");
  }

  int[] destinations(Operand operand) {
    return switch (operand) {
      case Operand.Vector(List<Operand> elements) when !elements.isEmpty() ->
          elements.stream().mapToInt(this::destination).toArray();
      case Operand.Pair(Operand first, Operand second) ->
          new int[] {destination(first), destination(second)};
      default -> {
        Optional<int[]> parts = wholeRegister(operand);
        parts.ifPresent(
            slots ->
                Arrays.stream(slots)
                    .forEach(slot -> written.add(new Value(slot, widthOf(operand), false))));
        yield parts.orElseGet(() -> new int[] {destination(operand)});
      }
    };
  }

  /** Passes on each register and each number in an operand. Any other name counts as a number. */
  void forEachValue(Operand operand, boolean steers, Consumer<Value> action) {
    switch (operand) {
      case Operand.Name name when scope.find(name.name()) instanceof Symbol.Register register ->
          Arrays.stream(
                  wholeRegister(name).orElseGet(() -> new int[] {part(register, name.selector())}))
              .forEach(slot -> action.accept(new Value(slot, widthOf(name), steers)));
      case Operand.Vector(List<Operand> elements) ->
          elements.forEach(element -> forEachValue(element, steers, action));
      case Operand.Address(List<Operand> parts) ->
          parts.forEach(part -> forEachValue(part, steers, action));
      case Operand.Offset(Operand base, _) -> forEachValue(base, steers, action);
      case Operand.Not(Operand.Name predicate) -> forEachValue(predicate, steers, action);
      case Operand.Negated(Operand.Name register) -> forEachValue(register, steers, action);
      default ->
          action.accept(new Value(Value.NUMBER, Literals.bits(operand, "b64").orElse(0), steers));
    }
  }

  /** Returns the mask of a register's bits, or 0 for {@code _}. */
  private long widthOf(Operand operand) {
    if (operand instanceof Operand.Name(String name, _)
        && scope.find(name) instanceof Symbol.Register register) {
      return register.partBytes() == 0 ? 1 : Page.lowBytes(register.partBytes());
    }
    return 0;
  }

  private Optional<int[]> wholeRegister(Operand operand) {
    if (operand instanceof Operand.Name(String name, String selector)
        && selector.isEmpty()
        && scope.find(name) instanceof Symbol.Register register
        && register.parts() > 1) {
      return Optional.of(
          IntStream.range(0, register.parts()).map(part -> unit.slotOf(register, part)).toArray());
    }
    return Optional.empty();
  }

  private int part(Symbol.Register register, String selector) {
    if (register.parts() == 1) {
      return unit.slotOf(register, 0);
    }
    int part = selector.length() == 1 ? "xyzwrgba".indexOf(selector) % 4 : -1;
    if (part < 0 || part >= register.parts()) {
      throw new UnsupportedInstruction("it has a vector where a scalar belongs");
    }
    return unit.slotOf(register, part);
  }

  private int special(Operand.Name register) {
    if (register.name().equals("_")) {
      return Program.SINK;
    }
    Optional<LongSupplier> timer = SpecialRegisters.timer(register.name());
    if (timer.isEmpty()) {
      return linker.slots.special(
          register.name() + "." + register.selector(),
          SpecialRegisters.of(register.name(), register.selector(), linker.shared));
    }
    int slot = linker.slots.scratch(preludes.size());
    preludes.add(
        (lanes, _) -> {
          ((Warp) lanes).spin.onPoll(0);
          Arrays.fill(lanes.register(slot), timer.get().getAsLong());
        });
    return slot;
  }

  private int derived(int source, LongUnaryOperator function) {
    int slot = linker.slots.scratch(preludes.size());
    preludes.add(
        (lanes, _) -> {
          long[] from = lanes.register(source);
          long[] to = lanes.register(slot);
          for (int lane = 0; lane < Warp.COUNT; lane++) {
            to[lane] = function.applyAsLong(from[lane]);
          }
        });
    return slot;
  }

  /** Resolves what stands in square brackets. A variable brings its own space. */
  Access locate(Operand address, Space space, Ordering ordering) {
    return switch (address) {
      case Operand.Int(long value, _) -> absolute(space, value, ordering);
      case Operand.Offset(Operand base, long bytes) -> locate(base, space, ordering).plus(bytes);
      case Operand.Element(Operand.Name array, Operand.Int(long index, _))
          when scope.find(array.name()) instanceof Symbol.Memory memory ->
          variable(memory, ordering).plus(index * Variable.bytesOf(memory.variable.type()));
      case Operand.Name name ->
          switch (scope.find(name.name())) {
            case Symbol.Memory memory -> variable(memory, ordering);
            case Symbol.Function(String function) ->
                absolute(space, linker.module.addressOf(function), ordering);
            case Symbol.Register register -> {
              boolean narrow = space == Space.SHARED || register.partBytes() < Long.BYTES;
              boolean inFrame = space == Space.PARAM && !unit.routine.function.isKernel();
              int slot = part(register, name.selector());
              yield new Access(
                  inFrame ? Space.LOCAL : space, slot, 0, narrow ? LOW_WORD : -1, ordering);
            }
            case null -> new Access(space, special(name), 0, -1, ordering);
            default -> throw new UnsupportedInstruction("a label has no address");
          };
      default -> throw new UnsupportedInstruction("the form of its address is unknown");
    };
  }

  private Access variable(Symbol.Memory memory, Ordering ordering) {
    if (unit.isInFrame(memory)) {
      return new Access(Space.LOCAL, Program.FRAME, unit.frameOffsetOf(memory), -1, ordering);
    }
    Long address = linker.addresses.get(memory);
    if (address != null) {
      boolean shared = memory.variable.space().equals("shared");
      return absolute(shared ? Space.SHARED : Space.PARAM, address, ordering);
    }
    Allocation global = linker.module.allocationOf(memory);
    if (global == null) {
      throw new UnsupportedInstruction(memory.variable.name() + " lies in no known memory");
    }
    return absolute(Space.GLOBAL, global.address, ordering);
  }

  private Access absolute(Space space, long address, Ordering ordering) {
    return new Access(space, linker.slots.constant(0), address, -1, ordering);
  }
}

package dev.warpjar.backend.fake.link;

import dev.warpjar.backend.fake.code.Access;
import dev.warpjar.backend.fake.code.Callee;
import dev.warpjar.backend.fake.code.Callee.Place;
import dev.warpjar.backend.fake.code.DataFlow;
import dev.warpjar.backend.fake.code.Ordering;
import dev.warpjar.backend.fake.code.Program;
import dev.warpjar.backend.fake.code.SharedLayout;
import dev.warpjar.backend.fake.code.Step;
import dev.warpjar.backend.fake.decode.Decoding;
import dev.warpjar.backend.fake.decode.MemoryOperand;
import dev.warpjar.backend.fake.decode.Operation;
import dev.warpjar.backend.fake.decode.UnsupportedInstruction;
import dev.warpjar.backend.fake.machine.Collective;
import dev.warpjar.backend.fake.machine.GridRequest;
import dev.warpjar.backend.fake.machine.Warp;
import dev.warpjar.backend.fake.memory.Space;
import dev.warpjar.backend.fake.program.BarrierPaths;
import dev.warpjar.backend.fake.program.Line;
import dev.warpjar.backend.fake.program.Symbol;
import dev.warpjar.ptx.ComputeCapability;
import dev.warpjar.ptx.syntax.Operand;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.IntPredicate;
import java.util.function.Supplier;
import java.util.function.ToLongFunction;
import org.jspecify.annotations.Nullable;

/** One line on its way to a {@link Step}, with what instructions beyond arithmetic need to know. */
public final class InstructionDecoding implements Decoding {
  private final Linker linker;
  private final Unit unit;
  private final Line line;
  private final int position;
  private final OperandSlots slots;
  private final List<String> modifiers;
  private boolean converges;

  InstructionDecoding(Linker linker, Unit unit, Line line, int position) {
    this.linker = linker;
    this.unit = unit;
    this.line = line;
    this.position = position;
    slots = new OperandSlots(linker, unit, line.scope());
    modifiers = new ArrayList<>(line.instruction().modifiers());
  }

  @Override
  public String opcode() {
    return line.instruction().opcode();
  }

  @Override
  public List<String> modifiers() {
    return Collections.unmodifiableList(modifiers);
  }

  @Override
  public boolean take(String modifier) {
    return modifiers.remove(modifier);
  }

  @Override
  public String takeAny(String... choices) {
    for (int i = 0; i < modifiers.size(); i++) {
      for (String choice : choices) {
        if (choice.equals(modifiers.get(i))) {
          return modifiers.remove(i);
        }
      }
    }
    return "";
  }

  /** Takes the modifiers that start with a prefix, such as hints about caches. */
  public void takePrefixed(String prefix) {
    modifiers.removeIf(modifier -> modifier.startsWith(prefix));
  }

  @Override
  public ComputeCapability device() {
    return linker.device;
  }

  @Override
  public int operandCount() {
    return line.instruction().operands().size();
  }

  @Override
  public Operand operand(int index) {
    if (index >= operandCount()) {
      throw new UnsupportedInstruction("it has too few operands");
    }
    return line.instruction().operands().get(index);
  }

  /** Returns an operand that must be an integer in the text. */
  public long integer(int index) {
    if (operand(index) instanceof Operand.Int(long value, _)) {
      return value;
    }
    throw new UnsupportedInstruction("its operand " + (index + 1) + " is no constant");
  }

  public boolean isPredicate(int index) {
    return operand(index) instanceof Operand.Not
        || (symbol(operand(index)) instanceof Symbol.Register register
            && register.partBytes() == 0);
  }

  /** Returns a slot that holds one value in every lane. */
  public int constant(long value) {
    return linker.slots.constant(value);
  }

  @Override
  public int source(Operand operand, String type) {
    return slots.source(operand, type);
  }

  @Override
  public int[] sources(int index, String type) {
    return slots.sources(operand(index), type);
  }

  @Override
  public int destination(int index) {
    return slots.destination(operand(index));
  }

  @Override
  public int[] destinations(int index) {
    return slots.destinations(operand(index));
  }

  @Override
  public int carry() {
    return Program.CARRY;
  }

  @Override
  public void converge() {
    converges = true;
  }

  /** Takes the first modifier that names a state space. Without one, addresses are generic. */
  public Space takeSpace() {
    String space =
        takeAny(
            "global",
            "shared",
            "shared::cta",
            "shared::cluster",
            "local",
            "const",
            "param",
            "param::entry",
            "param::func");
    return switch (space) {
      case "global" -> Space.GLOBAL;
      case "shared", "shared::cta", "shared::cluster" -> Space.SHARED;
      case "local" -> Space.LOCAL;
      case "const" -> Space.CONST;
      case "param", "param::entry", "param::func" -> Space.PARAM;
      default -> Space.GENERIC;
    };
  }

  public Access access(int index, Space space, Ordering ordering) {
    Operand address = operand(index);
    if (address instanceof Operand.Address(List<Operand> parts) && parts.size() == 1) {
      address = parts.getFirst();
    } else if (!(address instanceof Operand.Element)) {
      throw new UnsupportedInstruction("its operand " + (index + 1) + " is no address");
    }
    Access access = slots.locate(address, space, ordering);
    return space == Space.SHARED && !line.instruction().modifiers().contains("shared::cluster")
        ? access.withinBlock()
        : access;
  }

  /** Returns the parts of an operand {@code [map, {coordinates}]}. */
  public Tensor tensor(int index) {
    if (operand(index) instanceof Operand.Address(List<Operand> parts) && parts.size() == 2) {
      return new Tensor(
          slots.locate(parts.getFirst(), Space.GENERIC, Ordering.WEAK),
          slots.sources(parts.getLast(), "s32"));
    }
    throw new UnsupportedInstruction(
        "its operand " + (index + 1) + " is no tensor map with coordinates");
  }

  /** The address of a tensor map, and the slots of a tile's coordinates. */
  @SuppressWarnings("ArrayRecordComponent") // They are never compared.
  public record Tensor(Access map, int[] coordinates) {}

  public SharedLayout sharedLayout() {
    return linker.shared;
  }

  public boolean isDebug() {
    return linker.module.ptx.isDebug();
  }

  @Override
  public MemoryOperand memory(int index) {
    return new MatrixMemory(access(index, takeSpace(), Ordering.WEAK));
  }

  /** Returns a branch to each label that the instruction names, alone or in a list. */
  public List<Operation> branches() {
    if (line.targets().isEmpty()) {
      throw new UnsupportedInstruction("it names no label");
    }
    List<Operation> branches = new ArrayList<>(line.targets().size());
    line.targets().forEach(target -> branches.add(branch(position, unit.positionOf(target))));
    return branches;
  }

  /** Returns a test for the positions at which a thread has gone round this instruction. */
  public IntPredicate bypasses() {
    IntPredicate isBypassed = byPosition(barrierPaths()::isBypassedAt);
    return other -> other > position && isBypassed.test(other);
  }

  /** Returns a test for the positions of this barrier and of the compiler's copies of it. */
  public IntPredicate copies() {
    IntPredicate isCopied = byPosition(barrierPaths()::isCopiedAt);
    return other -> other == position || isCopied.test(other);
  }

  private BarrierPaths barrierPaths() {
    return new BarrierPaths(unit.routine.lines, unit.lineAt(position), !isDebug());
  }

  /** Turns a slow test for this function's lines into a quick one for any position. */
  private IntPredicate byPosition(IntPredicate byLine) {
    Map<Integer, Boolean> known = new ConcurrentHashMap<>();
    return other -> unit.holds(other) && known.computeIfAbsent(unit.lineAt(other), byLine::test);
  }

  static Operation branch(int from, int to) {
    return to <= from
        ? (lanes, mask) -> ((Warp) lanes).loop(mask, to)
        : (lanes, mask) -> ((Warp) lanes).jump(mask, to);
  }

  /** Returns the function that holds this instruction. */
  public Callee function() {
    return callee(unit.routine.function.name()).orElseThrow();
  }

  public boolean isInKernel() {
    return unit.routine.function.isKernel();
  }

  /** Returns the name of the function that an operand names, if it names one. */
  public Optional<String> functionNamed(Operand operand) {
    return symbol(operand) instanceof Symbol.Function(String name)
        ? Optional.of(name)
        : Optional.empty();
  }

  /** Returns a function of the module. One that the system supplies is not among them. */
  public Optional<Callee> callee(String name) {
    return Optional.ofNullable(linker.callees.get(name));
  }

  /** Returns, by address, the functions that an indirect call may reach. */
  public Map<Long, Callee> addressedCallees() {
    Map<Long, Callee> byAddress = new HashMap<>();
    for (String name : linker.module.addressed) {
      callee(name)
          .filter(_ -> linker.module.kernel(name).isEmpty())
          .ifPresent(callee -> byAddress.put(linker.module.addressOf(name), callee));
    }
    return byAddress;
  }

  /** Returns where an argument or a result of a call is kept: a vector has several places. */
  public List<Place> places(Operand operand, boolean isResult) {
    if (symbol(operand) instanceof Symbol.Memory memory && unit.isInFrame(memory)) {
      return unit.placesOf(memory);
    }
    int[] parts = isResult ? slots.destinations(operand) : slots.sources(operand, "b64");
    return Arrays.stream(parts).mapToObj(slot -> new Place(true, slot, Long.BYTES)).toList();
  }

  /** Returns a slot that holds a fact about the launch in every lane. */
  public int perLaunch(String name, ToLongFunction<GridRequest> fact) {
    return linker.slots.special(name, SpecialRegisters.ofLaunch(fact));
  }

  /** Tells whether an access is at a fixed and aligned place among the kernel's parameters. */
  public boolean isParameter(Access access, int bytes) {
    return access.space() == Space.PARAM
        && access.slot() == constant(0)
        && access.offset() >= 0
        && access.offset() % bytes == 0
        && access.offset() <= linker.parameterBytes - bytes;
  }

  private @Nullable Symbol symbol(Operand operand) {
    return operand instanceof Operand.Name(String name, _) ? line.scope().find(name) : null;
  }

  /** Completes the step, unless a modifier is left that nobody understood. */
  Step finish(Operation operation) {
    if (!modifiers.isEmpty()) {
      throw new UnsupportedInstruction(
          "the fake device does not know ." + modifiers.getFirst() + " there");
    }
    Operation whole = operation;
    for (Operation prelude : slots.preludes.reversed()) {
      Operation rest = whole;
      whole =
          (lanes, mask) -> {
            prelude.execute(lanes, mask);
            rest.execute(lanes, mask);
          };
    }
    return guarded(converges ? converged(whole) : whole, new DataFlows(unit.routine, line, slots));
  }

  private Operation converged(Operation operation) {
    var wholeWarp =
        new Collective(
            "step " + position,
            constant(Warp.ALL),
            constant(0),
            (warp, lanes, _, _) -> operation.execute(warp, lanes));
    return (lanes, mask) -> ((Warp) lanes).rendezvous.arrive(wholeWarp, mask);
  }

  Step guarded(Operation operation, Supplier<DataFlow> flow) {
    Operand guard = line.instruction().guard().orElse(null);
    Operand predicate = guard instanceof Operand.Not(Operand.Name name) ? name : guard;
    if (predicate == null || !(symbol(predicate) instanceof Symbol.Register register)) {
      return new Step(operation, Step.UNGUARDED, 0, flow, line);
    }
    return new Step(
        operation, unit.slotOf(register, 0), guard instanceof Operand.Not ? -1 : 0, flow, line);
  }
}

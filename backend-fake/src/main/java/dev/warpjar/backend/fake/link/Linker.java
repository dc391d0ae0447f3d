package dev.warpjar.backend.fake.link;

import dev.warpjar.backend.fake.code.Callee;
import dev.warpjar.backend.fake.code.Code;
import dev.warpjar.backend.fake.code.DataFlow;
import dev.warpjar.backend.fake.code.Program;
import dev.warpjar.backend.fake.code.SharedLayout;
import dev.warpjar.backend.fake.code.Step;
import dev.warpjar.backend.fake.decode.Operation;
import dev.warpjar.backend.fake.decode.UnsupportedInstruction;
import dev.warpjar.backend.fake.machine.Warp;
import dev.warpjar.backend.fake.program.Arrangement;
import dev.warpjar.backend.fake.program.Line;
import dev.warpjar.backend.fake.program.Postorder;
import dev.warpjar.backend.fake.program.Routine;
import dev.warpjar.backend.fake.program.Symbol;
import dev.warpjar.backend.fake.program.Vocabulary;
import dev.warpjar.fake.Finding.Kind;
import dev.warpjar.ptx.ComputeCapability;
import dev.warpjar.ptx.syntax.CppNames;
import dev.warpjar.ptx.syntax.Variable;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Links one kernel. Callees come before their callers, so that a warp, which runs its hindmost
 * lanes first, finishes a call before the lanes that skipped it go on.
 */
public final class Linker {
  private static final int MAX_SHARED_VARIABLE_BYTES = 1 << 19;

  final ModuleImage module;
  final ComputeCapability device;
  final SharedLayout shared;
  final SlotTable slots;
  final Map<String, Callee> callees = new HashMap<>();

  /** The addresses of shared variables, and the offsets of the kernel's parameters. */
  final Map<Symbol.Memory, Long> addresses = new HashMap<>();

  final int parameterBytes;

  private final Map<Routine, Unit> units = new LinkedHashMap<>();
  private final Routine kernel;
  private final boolean isAsynchronous;

  private Linker(
      ModuleImage module, Routine kernel, ComputeCapability device, Map<String, Integer> frames) {
    this.module = module;
    this.kernel = kernel;
    this.device = device;
    int position = 0;
    for (Routine routine : Postorder.of(kernel, this::calleesOf)) {
      Unit unit = new Unit(routine);
      unit.entry = position;
      // ptxas names no frame for a function that it has inlined.
      unit.gpuFrameBytes =
          frames.isEmpty()
              ? unit.estimateGpuFrameBytes()
              : frames.getOrDefault(routine.function.name(), 0);
      position += unit.arrangement.entries.size();
      units.put(routine, unit);
    }
    isAsynchronous =
        units.keySet().stream()
            .flatMap(routine -> routine.lines.stream())
            .anyMatch(line -> Vocabulary.isAsynchronous(line.instruction()));
    shared = new SharedLayout(isAsynchronous);
    placeShared();
    stackCalleesAboveCallers();
    units.values().forEach(unit -> callees.put(unit.routine.function.name(), unit.asCallee()));
    slots = new SlotTable(units.values().stream().mapToInt(Unit::endSlot).max().orElseThrow());
    int[] offsets = parameterOffsets(kernel);
    parameterBytes = offsets[offsets.length - 1];
    for (int i = 0; i < kernel.parameters.size(); i++) {
      if (kernel.parameters.get(i) instanceof Symbol.Memory parameter) {
        addresses.put(parameter, (long) offsets[i]);
      }
    }
  }

  /**
   * Links a kernel, given what decodes an instruction.
   *
   * @param frames the bytes of each function's frame as ptxas reported them, or none
   */
  public static Program link(
      ModuleImage module,
      Routine kernel,
      ComputeCapability device,
      Map<String, Integer> frames,
      Function<InstructionDecoding, Operation> instructionSet) {
    return new Linker(module, kernel, device, frames).decode(instructionSet);
  }

  /** Returns the offset of each of a kernel's parameters, and then their total size. */
  public static int[] parameterOffsets(Routine kernel) {
    List<Variable> parameters = kernel.function.parameters();
    int[] offsets = new int[parameters.size() + 1];
    for (int i = 0; i < parameters.size(); i++) {
      int alignment = parameters.get(i).alignmentBytes();
      offsets[i] = Math.ceilDiv(offsets[i], alignment) * alignment;
      offsets[i + 1] = (int) Math.min(1 << 30, offsets[i] + parameters.get(i).sizeBytes());
    }
    return offsets;
  }

  private List<Routine> calleesOf(Routine caller) {
    Set<String> indirect = caller.callsIndirectly() ? module.addressed : Set.of();
    return Stream.concat(caller.callees.stream(), indirect.stream())
        .flatMap(name -> Stream.ofNullable(module.routine(name)))
        .filter(callee -> !callee.function.isKernel())
        .toList();
  }

  private void placeShared() {
    List<Symbol.Memory> externs = new ArrayList<>();
    int alignment = 1;
    for (Symbol.Memory memory :
        units.keySet().stream()
            .flatMap(routine -> routine.mentioned.stream())
            .distinct()
            .toList()) {
      Variable variable = memory.variable;
      if (variable.space().equals("shared") && variable.isExtern()) {
        externs.add(memory);
        alignment = Math.max(alignment, variable.alignmentBytes());
      } else if (variable.space().equals("shared")) {
        int bytes = (int) Math.min(variable.sizeBytes(), MAX_SHARED_VARIABLE_BYTES);
        addresses.put(
            memory, shared.add(CppNames.of(variable.name()), bytes, variable.alignmentBytes()));
      }
    }
    long dynamic = shared.addDynamic(alignment);
    externs.forEach(memory -> addresses.put(memory, dynamic));
  }

  private void stackCalleesAboveCallers() {
    Set<Routine> settled = new HashSet<>();
    for (Unit caller : List.copyOf(units.values()).reversed()) {
      settled.add(caller.routine);
      for (Routine routine : calleesOf(caller.routine)) {
        Unit callee = Objects.requireNonNull(units.get(routine));
        if (!settled.contains(routine)) {
          callee.firstSlot = Math.max(callee.firstSlot, caller.endSlot());
          callee.stackBelow = Math.max(callee.stackBelow, caller.stackBelow + caller.gpuFrameBytes);
        }
      }
    }
  }

  private Program decode(Function<InstructionDecoding, Operation> instructionSet) {
    List<Step> steps = new ArrayList<>();
    int alignment = 1;
    long stackBytes = 0;
    long localBytes = 0;
    int words = 0;
    for (Unit unit : units.values()) {
      for (Arrangement.Entry entry : unit.arrangement.entries) {
        Line line = unit.routine.lines.get(entry.line());
        steps.add(
            entry.isJump()
                ? jump(steps.size(), unit.positionOf(entry.line()), line)
                : step(new InstructionDecoding(this, unit, line, steps.size()), instructionSet));
      }
      alignment = Math.max(alignment, unit.frameAlignment);
      stackBytes = Math.max(stackBytes, unit.stackBelow + unit.gpuFrameBytes);
      localBytes += unit.localBytes();
      words = Math.max(words, unit.arrangement.slots.peakWords());
    }
    Callee entry = Objects.requireNonNull(callees.get(kernel.function.name()));

    return new Program(
        new Code(steps, slots.list().size()),
        entry,
        slots.list(),
        shared,
        alignment,
        (int) Math.min(stackBytes, Integer.MAX_VALUE),
        (int) Math.min(localBytes, Integer.MAX_VALUE),
        words,
        isAsynchronous,
        systemCalls(),
        new PointerTracing(Objects.requireNonNull(units.get(kernel)), addresses));
  }

  private Set<String> systemCalls() {
    return units.keySet().stream()
        .flatMap(routine -> routine.callees.stream())
        .filter(name -> !callees.containsKey(name))
        .collect(Collectors.toUnmodifiableSet());
  }

  private static Step jump(int from, int to, Line line) {
    return Step.of(InstructionDecoding.branch(from, to), line);
  }

  private static Step step(
      InstructionDecoding decoding, Function<InstructionDecoding, Operation> instructionSet) {
    try {
      return decoding.finish(instructionSet.apply(decoding));
    } catch (UnsupportedInstruction e) {
      String deed = "cannot be simulated, since " + e.getMessage() + ". Test this kernel on a GPU";
      return decoding.guarded(
          (lanes, mask) -> {
            throw ((Warp) lanes).fault(Kind.UNSUPPORTED, Integer.numberOfTrailingZeros(mask), deed);
          },
          () -> DataFlow.NONE);
    }
  }
}

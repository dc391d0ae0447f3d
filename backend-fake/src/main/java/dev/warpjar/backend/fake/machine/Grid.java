package dev.warpjar.backend.fake.machine;

import dev.warpjar.backend.fake.code.Program;
import dev.warpjar.backend.fake.code.Step;
import dev.warpjar.backend.fake.memory.Allocation;
import dev.warpjar.fake.Finding.Kind;
import dev.warpjar.ptx.syntax.Operand;
import java.time.Duration;
import java.util.Arrays;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** What the blocks of a running launch share. */
public final class Grid {
  private static final long OVERRUN_NANOS = 500_000_000;
  private static final int WORKSPACE_BYTES = 32;

  public final Machine machine;
  public final GridRequest request;
  public final Program program;
  public final PrintfBuffer output;
  final Step[] steps;
  private final AtomicLong reservedBytes = new AtomicLong();
  private final @Nullable Allocation workspace;
  private long spentNanos;
  private long turnStart;

  public Grid(Machine machine, GridRequest request) {
    this.machine = machine;
    this.request = request;
    program = request.program();
    steps = program.code().steps;
    output =
        new PrintfBuffer(kernel(), request.limits().printfBytes(), machine.settings().output());
    workspace =
        request.isCooperative()
            ? machine.addresses().allocate(WORKSPACE_BYTES, Allocation.Origin.VARIABLE, "grid sync")
            : null;
  }

  /** Returns the kernel's name in C++. */
  public String kernel() {
    return program.kernel().name();
  }

  /** Names the instruction at a position, and its place in the source. */
  public String describe(int position) {
    return steps[position].line().describe();
  }

  /** Returns where a cooperative launch counts the blocks at its barrier; else 0. */
  public long workspaceAddress() {
    return workspace == null ? 0 : workspace.address;
  }

  /** Tells whether the kernel asks for a workspace, as a grid's sync does, and has none. */
  public boolean lacksWorkspace() {
    return workspace == null
        && Arrays.stream(steps)
            .flatMap(step -> step.line().instruction().operands().stream())
            .anyMatch(
                operand -> operand instanceof Operand.Name name && name.name().equals("%envreg2"));
  }

  public void startTurn() {
    turnStart = System.nanoTime();
  }

  public void endTurn() {
    spentNanos += Math.max(1, System.nanoTime() - turnStart);
  }

  /** Tells whether the turns so far have taken longer than the time limit. */
  public boolean isOverdue() {
    return exceedsLimit(spentNanos);
  }

  /** Tells whether a turn of very slow steps, such as printing, has run well past the limit. */
  boolean isLongOverdue() {
    return exceedsLimit(spentNanos + System.nanoTime() - turnStart - OVERRUN_NANOS);
  }

  private boolean exceedsLimit(long nanos) {
    return Duration.ofNanos(nanos).compareTo(machine.settings().timeLimit()) > 0;
  }

  public String describeTimeLimit() {
    return machine.settings().timeLimit().toMillis() / 1000.0 + " s";
  }

  public Fault fault(Kind kind, String message) {
    return new Fault(kind, request.kernel(), message);
  }

  /** Reports a bug that does not stop the kernel, unless the checks are off. */
  public void report(Kind kind, int culprit, Supplier<String> message) {
    if (machine.settings().checks()) {
      machine
          .findings()
          .report(kind, request.kernel(), steps[culprit].line().instruction().line(), message);
    }
  }

  /** Accounts for heap that the launch holds until it ends. */
  public void reserve(long bytes) {
    machine.addresses().budget.take(bytes);
    reservedBytes.addAndGet(bytes);
  }

  /** Gives back what the launch holds, whether or not it has ended. */
  public void close() {
    machine.addresses().budget.give(reservedBytes.getAndSet(0));
    if (workspace != null) {
      workspace.free();
    }
  }
}

package dev.warpjar.backend.fake.machine;

import dev.warpjar.backend.fake.memory.Allocation;
import dev.warpjar.backend.fake.memory.HeapBudget;
import dev.warpjar.backend.fake.race.LaunchHistory;
import dev.warpjar.backend.fake.race.Ticket;
import dev.warpjar.fake.Finding.Kind;
import dev.warpjar.ptx.syntax.Operand;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** A running launch. It runs a turn at a time, and between turns no thread works on it. */
public final class Grid {
  // Waking other threads costs more than a short kernel takes.
  private static final long SOLO_NANOS = 300_000;
  private static final long OVERRUN_NANOS = 500_000_000;
  private static final int WORKSPACE_BYTES = 32;
  private static final long MAX_OUTPUT_CHARACTERS = 1 << 24;

  public final Machine machine;
  public final GridRequest request;
  public final Program program;
  public final Ticket ticket;

  final Step[] steps;
  final LaunchHistory history = new LaunchHistory(this::reserve);
  final Guesses guesses = new Guesses();

  private final List<Multiprocessor> multiprocessors = new ArrayList<>();
  private final AtomicLong nextBlock = new AtomicLong();
  private final AtomicLong reservedBytes = new AtomicLong();
  private final AtomicLong printedCharacters = new AtomicLong();
  private final AtomicReference<@Nullable RuntimeException> failure = new AtomicReference<>();
  private final StallWatch stall = new StallWatch();
  private final long blockCount;
  private final @Nullable Allocation workspace;
  private long spentNanos;
  private long turnStart;

  public Grid(Machine machine, GridRequest request, Ticket ticket) {
    this.machine = machine;
    this.request = request;
    this.program = request.program();
    this.ticket = ticket;
    steps = program.code().steps;
    blockCount = request.grid().count();
    int resident = (int) Math.min(blockCount, request.residentBlocks());
    int workers = machine.shuffle() != null ? 1 : Math.min(resident, machine.settings().threads());
    for (int i = 0; i < workers; i++) {
      multiprocessors.add(new Multiprocessor(this, Math.ceilDiv(resident, workers)));
    }
    workspace =
        request.isCooperative()
            ? machine.addresses().allocate(WORKSPACE_BYTES, Allocation.Origin.VARIABLE, "grid sync")
            : null;
  }

  public String kernel() {
    return program.kernel().name();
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

  /**
   * Runs until about a time of {@link System#nanoTime}. A seeded schedule runs for a short while
   * that does not depend on the time.
   *
   * @throws Fault if the kernel stops the device
   */
  public Progress advance(long deadline) {
    turnStart = System.nanoTime();
    Progress progress =
        spentNanos == 0
            ? runOn(multiprocessors.getFirst(), turnStart + SOLO_NANOS)
            : runOnAll(deadline);
    spentNanos += Math.max(1, System.nanoTime() - turnStart);
    RuntimeException failed = failure.get();
    if (failed != null) {
      throw failed;
    }
    if (multiprocessors.stream().noneMatch(Multiprocessor::hasWork)) {
      return Progress.DONE;
    }
    if (progress == Progress.WAITING) {
      stall.onWaiting(this::fingerprint);
    } else {
      stall.onRunning();
    }
    if (stall.isHopeless() || exceedsLimit(spentNanos)) {
      throw overtime();
    }
    return progress == Progress.WAITING ? progress : Progress.RUNNING;
  }

  private Progress runOnAll(long deadline) {
    List<Multiprocessor> busy = multiprocessors.stream().filter(Multiprocessor::hasWork).toList();
    List<CompletableFuture<Progress>> others = new ArrayList<>();
    for (Multiprocessor other : busy.subList(1, busy.size())) {
      others.add(CompletableFuture.supplyAsync(() -> runOn(other, deadline), machine.helpers()));
    }
    boolean running = runOn(busy.getFirst(), deadline) != Progress.WAITING;
    for (CompletableFuture<Progress> other : others) {
      running |= other.join() != Progress.WAITING;
    }
    return running ? Progress.RUNNING : Progress.WAITING;
  }

  private Progress runOn(Multiprocessor multiprocessor, long deadline) {
    try {
      return multiprocessor.run(deadline);
    } catch (RuntimeException e) {
      failure.compareAndSet(null, e);
    } catch (OutOfMemoryError e) {
      failure.compareAndSet(null, HeapBudget.EXHAUSTED);
    }
    return Progress.DONE;
  }

  private long fingerprint() {
    return machine.activity().get()
        + multiprocessors.stream()
            .flatMap(Multiprocessor::blocks)
            .mapToLong(Block::fingerprint)
            .sum();
  }

  private Fault overtime() {
    List<Block> resident = multiprocessors.stream().flatMap(Multiprocessor::blocks).toList();
    if (resident.isEmpty()) {
      return new Fault(
          Kind.TIME_LIMIT,
          kernel(),
          "Kernel %s has started %d of %d blocks at its time limit of %s. Raise the limit."
              .formatted(kernel(), nextBlock.get(), blockCount, limit()));
    }
    Warp warp = resident.getFirst().firstRunnableWarp();
    if (stall.isSteady()) {
      String unstarted =
          hasUnstartedBlocks()
              ? ", while %d blocks find no room on the device. Launch a smaller, cooperative grid"
                  .formatted(blockCount - nextBlock.get())
              : ". Check what should end the loop";
      return warp.fault(
          Kind.DEADLOCK,
          warp.pointAtNextStep(),
          "spins, as do all threads that can run, on memory that nothing changes" + unstarted);
    }
    return stillRunning(warp, warp.pointAtNextStep());
  }

  /** Tells whether a turn of very slow steps, such as printing, has run well past the limit. */
  boolean isLongOverdue() {
    return exceedsLimit(spentNanos + System.nanoTime() - turnStart - OVERRUN_NANOS);
  }

  private boolean exceedsLimit(long nanos) {
    return Duration.ofNanos(nanos).compareTo(machine.settings().timeLimit()) > 0;
  }

  Fault stillRunning(Warp warp, int lane) {
    return warp.fault(
        Kind.TIME_LIMIT,
        lane,
        "is still running at the time limit of %s. Check that its loops end, or raise the limit"
            .formatted(limit()));
  }

  private String limit() {
    return machine.settings().timeLimit().toMillis() / 1000.0 + " s";
  }

  /** Reports a bug that does not stop the kernel, unless the checks are off. */
  void report(Kind kind, int culprit, Supplier<String> message) {
    if (machine.settings().checks()) {
      machine
          .findings()
          .report(kind, kernel(), steps[culprit].line().instruction().line(), message);
    }
  }

  boolean hasFailed() {
    return failure.get() != null;
  }

  boolean hasUnstartedBlocks() {
    return nextBlock.get() < blockCount;
  }

  /** Returns the number of the next block, or -1. They start in order, as some kernels need. */
  long claimBlock() {
    long block = nextBlock.getAndIncrement();
    return block < blockCount ? block : -1;
  }

  /** Accounts for heap that the launch holds until it ends. */
  void reserve(long bytes) {
    machine.addresses().budget.take(bytes);
    reservedBytes.addAndGet(bytes);
  }

  /** Tells whether the launch has not yet printed many times what a GPU's buffer holds. */
  public boolean mayPrint() {
    return printedCharacters.get() < MAX_OUTPUT_CHARACTERS;
  }

  public void print(String text) {
    printedCharacters.addAndGet(text.length());
    // Launches never run at the same time, so the output gets one call at a time.
    synchronized (this) {
      machine.settings().output().accept(text);
    }
  }

  /** Gives back what the launch holds, whether or not it has ended. */
  public void close() {
    guesses.forEachRace((position, message) -> report(Kind.DATA_RACE, position, () -> message));
    history.close();
    machine.addresses().budget.give(reservedBytes.getAndSet(0));
    if (workspace != null) {
      workspace.free();
    }
  }
}

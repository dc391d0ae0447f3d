package dev.warpjar.backend.fake.driver;

import dev.warpjar.backend.fake.check.race.Clock;
import dev.warpjar.backend.fake.check.race.Ticket;
import dev.warpjar.backend.fake.schedule.Progress;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.concurrent.ConcurrentLinkedDeque;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.IntSupplier;
import org.jspecify.annotations.Nullable;

/** A queue of commands. Any thread may add to it, and the {@link Scheduler}'s runner takes. */
final class FakeStream {
  final FakeDevice device;

  private final int number;
  private final int originStream;
  private final List<FakeStream> branches = new ArrayList<>(0);
  private final Deque<Queued> queue = new ConcurrentLinkedDeque<>();
  private final AtomicInteger unfinished = new AtomicInteger();
  private volatile Ticket last;
  private @Nullable Ticket kernelAhead;
  private int position;
  private Command.@Nullable Execution running;

  /** A command, and the work that the host had seen end when it queued it. */
  private record Queued(Command command, Clock seenByHost) {}

  FakeStream(FakeDevice device, int number) {
    this(device, number, number);
  }

  private FakeStream(FakeDevice device, int number, int originStream) {
    this.originStream = originStream;
    this.device = device;
    this.number = number;
    last = new Ticket("nothing", number, originStream, 0, Clock.ZERO);
  }

  /** Returns the stream for the nth branch, from 1, of the graphs that this one runs in turn. */
  FakeStream branch(int nth, IntSupplier newNumbers) {
    while (branches.size() < nth) {
      branches.add(new FakeStream(device, newNumbers.getAsInt(), number));
    }
    return branches.get(nth - 1);
  }

  void add(Command command, Clock seenByHost) {
    unfinished.incrementAndGet();
    queue.add(new Queued(command, seenByHost));
  }

  int backlog() {
    return unfinished.get();
  }

  /** Returns all the work that this stream has started, and all that it has waited for. */
  Clock work() {
    return last.inclusive();
  }

  /** Gives the first command a turn. */
  Progress step(long deadline) {
    Queued first = queue.peek();
    if (first == null) {
      return Progress.WAITING;
    }
    Progress progress = Progress.DONE;
    try {
      if (!device.isFaulted()) {
        progress = execution(first).advance(deadline);
      }
    } catch (RuntimeException | OutOfMemoryError e) {
      device.fail(last.description, e);
    }
    if (progress != Progress.WAITING) {
      device.machine.activity().incrementAndGet();
    }
    if (progress == Progress.DONE) {
      queue.remove();
      if (running != null) {
        for (Command next : running.sequel().reversed()) {
          unfinished.incrementAndGet();
          queue.addFirst(new Queued(next, first.seenByHost));
        }
        running.close();
        running = null;
      }
      unfinished.decrementAndGet();
    }
    return progress;
  }

  private Command.Execution execution(Queued first) {
    if (running == null) {
      Clock known = last.known().join(first.seenByHost);
      last = new Ticket(first.command.description(), number, originStream, ++position, known);
      if (kernelAhead != null && first.command.isDependent()) {
        last.overlap(kernelAhead);
      }
      kernelAhead =
          switch (first.command.overlap()) {
            case NONE -> null;
            case KERNEL -> last;
            case TRANSPARENT -> kernelAhead;
          };
      running = first.command.start(device.machine, last);
    }
    return running;
  }
}

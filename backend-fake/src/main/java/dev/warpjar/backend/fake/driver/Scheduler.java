package dev.warpjar.backend.fake.driver;

import dev.warpjar.backend.fake.check.race.Clock;
import dev.warpjar.backend.fake.schedule.Progress;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Objects;
import java.util.SequencedSet;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReference;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.BooleanSupplier;
import java.util.random.RandomGenerator;
import org.jspecify.annotations.Nullable;

/**
 * Runs the streams of all devices, on the thread that polls. Nothing runs before somebody asks, and
 * then the stream that is asked about goes first: so work that lacks a wait gets it wrong.
 */
final class Scheduler {
  private static final long POLL_NANOS = 40_000_000;
  private static final long OTHER_STREAM_NANOS = 4_000_000;
  private static final long PATIENCE_NANOS = 1_000_000;
  private static final int MAX_BACKLOG = 4096;

  private final @Nullable RandomGenerator shuffle;
  private final ReentrantLock runner = new ReentrantLock();
  private final AtomicInteger streamCount = new AtomicInteger();
  private final AtomicReference<Clock> seenByHost = new AtomicReference<>(Clock.ZERO);

  /** The streams that have commands, the one that has waited longest first. Its own guard. */
  private final SequencedSet<FakeStream> busy = new LinkedHashSet<>();

  Scheduler(@Nullable RandomGenerator shuffle) {
    this.shuffle = shuffle;
  }

  FakeStream newStream(FakeDevice device) {
    return new FakeStream(device, newStreamNumber());
  }

  int newStreamNumber() {
    return streamCount.incrementAndGet();
  }

  private void add(FakeStream stream, Command command, Clock known) {
    synchronized (busy) {
      stream.add(command, known);
      busy.add(stream);
    }
  }

  /** Queues part of a running graph. What the host has seen since its launch orders nothing. */
  void enqueueInBranch(FakeStream branch, Command command) {
    add(branch, command, Clock.ZERO);
  }

  void enqueue(FakeStream stream, Command command) {
    add(stream, command, Objects.requireNonNull(seenByHost.get()));
    // A driver's queue is finite too.
    if (stream.backlog() > MAX_BACKLOG) {
      poll(stream, () -> stream.backlog() <= MAX_BACKLOG / 2);
    }
  }

  /** Gives memory back behind a stream's work, or at once if none of that will run. */
  void releaseInOrder(FakeStream stream, Runnable release) {
    if (stream.backlog() == 0 || stream.device.isFaulted()) {
      release.run();
    } else {
      enqueue(stream, Command.of("a free", (_, _) -> release.run()));
    }
  }

  /** Notes that the host has seen some work end, which puts it before all that is queued later. */
  void observe(Clock work) {
    seenByHost.accumulateAndGet(work, Clock::join);
  }

  /** Works for a short while towards a goal that a stream must reach, and tells whether it has. */
  boolean poll(FakeStream stream, BooleanSupplier reached) {
    if (!runner.isHeldByCurrentThread() && runner.tryLock()) {
      try {
        long start = System.nanoTime();
        long lastMoved = start;
        long now;
        do {
          boolean moved =
              shuffle == null ? turn(stream, reached, start + POLL_NANOS) : turn(shuffle);
          now = System.nanoTime();
          lastMoved = moved ? now : lastMoved;
        } while (!reached.getAsBoolean()
            && now - start < POLL_NANOS
            && now - lastMoved < PATIENCE_NANOS);
      } finally {
        runner.unlock();
      }
    }
    return reached.getAsBoolean();
  }

  /** Runs the stream that is asked about, and then one other. Tells whether either got on. */
  private boolean turn(FakeStream wanted, BooleanSupplier reached, long deadline) {
    boolean moved = run(wanted, reached, deadline);
    FakeStream other = nextOther(wanted);
    return (other != null && run(other, () -> false, System.nanoTime() + OTHER_STREAM_NANOS))
        || moved;
  }

  private static boolean run(FakeStream stream, BooleanSupplier enough, long deadline) {
    boolean moved = false;
    while (!enough.getAsBoolean() && stream.step(deadline) != Progress.WAITING) {
      moved = true;
      if (System.nanoTime() - deadline >= 0) {
        break;
      }
    }
    return moved;
  }

  private @Nullable FakeStream nextOther(FakeStream wanted) {
    synchronized (busy) {
      for (int untried = busy.size(); untried > 0; untried--) {
        FakeStream stream = busy.removeFirst();
        if (stream.backlog() > 0) {
          busy.addLast(stream);
          if (!stream.equals(wanted)) {
            return stream;
          }
        }
      }
      return null;
    }
  }

  private boolean turn(RandomGenerator choices) {
    List<FakeStream> candidates;
    synchronized (busy) {
      busy.removeIf(stream -> stream.backlog() == 0);
      candidates = new ArrayList<>(busy);
    }
    return !candidates.isEmpty()
        && candidates.get(choices.nextInt(candidates.size())).step(System.nanoTime())
            != Progress.WAITING;
  }
}

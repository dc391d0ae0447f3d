package dev.warpjar.backend.fake.driver;

import dev.warpjar.backend.fake.check.race.Clock;
import dev.warpjar.backend.fake.check.race.Ticket;
import dev.warpjar.backend.fake.machine.Machine;
import dev.warpjar.backend.fake.schedule.Progress;
import dev.warpjar.model.DriverCodes;
import dev.warpjar.model.DriverException;
import org.jspecify.annotations.Nullable;

/** An event, which stands for the last place at which it was recorded. */
final class FakeEvent {
  private final boolean timed;
  private volatile @Nullable Mark mark;

  /** One recording. As a command, it waits until its stream has passed that place. */
  static final class Mark implements Command {
    final FakeStream stream;
    private Clock work = Clock.ZERO;
    private long nanos;
    private volatile boolean passed;

    Mark(FakeStream stream) {
      this.stream = stream;
    }

    /** Returns the command that passes this place. */
    Command recording() {
      return Command.of("an event", Overlap.TRANSPARENT, (_, ticket) -> pass(ticket));
    }

    private void pass(Ticket ticket) {
      work = ticket.inclusive();
      nanos = System.nanoTime();
      passed = true;
    }

    boolean isPassed() {
      return passed;
    }

    /** Returns the work before this place, once it is passed. */
    Clock work() {
      return work;
    }

    @Override
    public String description() {
      return "a wait for an event";
    }

    @Override
    public Overlap overlap() {
      return Overlap.TRANSPARENT;
    }

    @Override
    public Execution start(Machine machine, Ticket ticket) {
      return _ -> {
        if (!passed && !stream.device.isFaulted()) {
          return Progress.WAITING;
        }
        ticket.learn(work);
        return Progress.DONE;
      };
    }
  }

  FakeEvent(boolean timed) {
    this.timed = timed;
  }

  /** Returns the last recording, or null. */
  @Nullable Mark mark() {
    return mark;
  }

  /** Starts a new recording, and returns the command to queue for it. */
  Command recordOn(FakeStream stream) {
    Mark next = new Mark(stream);
    mark = next;
    return next.recording();
  }

  float millisSince(FakeEvent start) {
    return (float) ((nanos() - start.nanos()) / 1e6);
  }

  private long nanos() {
    Mark last = mark;
    if (!timed || last == null || !last.passed) {
      int code = timed && last != null ? DriverCodes.NOT_READY : DriverCodes.INVALID_HANDLE;
      throw new DriverException(code, "cuEventElapsedTime", "");
    }
    return last.nanos;
  }
}

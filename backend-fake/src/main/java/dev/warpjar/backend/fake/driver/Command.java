package dev.warpjar.backend.fake.driver;

import dev.warpjar.backend.fake.check.race.Ticket;
import dev.warpjar.backend.fake.machine.Machine;
import dev.warpjar.backend.fake.schedule.Progress;
import java.util.List;
import java.util.function.BiConsumer;

/** Something that a stream does. It keeps no state of a run, so it may be queued many times. */
interface Command {
  /** Names the command in findings, as in "kernel saxpy" or "a fill". */
  String description();

  /** What a command means to a dependent launch that follows it. */
  enum Overlap {
    /** It has ended before that starts. */
    NONE,
    /** It is a kernel, and may still run. */
    KERNEL,
    /** It only marks or awaits a place, so what is ahead of it counts. */
    TRANSPARENT
  }

  default Overlap overlap() {
    return Overlap.NONE;
  }

  /** Tells whether it may start before the kernel ahead of it has ended. */
  default boolean isDependent() {
    return false;
  }

  /** Begins one run, once all that comes before it in its stream has ended. */
  Execution start(Machine machine, Ticket ticket);

  /** One run of a command. Only one thread at a time runs any of a backend's. */
  interface Execution {
    /**
     * Works until about a time of {@link System#nanoTime}. A {@code Fault} or a fatal {@code
     * DriverException} stops the device.
     */
    Progress advance(long deadline);

    /** Returns the commands that go before the rest of the stream, once this one is done. */
    default List<Command> sequel() {
      return List.of();
    }

    /** Gives back what the run holds. It is called once, however the run ends. */
    default void close() {}

    /** Returns a run that does nothing but put other commands first in its stream. */
    static Execution followedBy(List<Command> commands) {
      return new Execution() {
        @Override
        public Progress advance(long deadline) {
          return Progress.DONE;
        }

        @Override
        public List<Command> sequel() {
          return commands;
        }
      };
    }
  }

  /** Returns a command that ends within its first turn. */
  static Command of(String description, BiConsumer<Machine, Ticket> action) {
    return of(description, Overlap.NONE, action);
  }

  static Command of(String description, Overlap overlap, BiConsumer<Machine, Ticket> action) {
    return new Command() {
      @Override
      public Overlap overlap() {
        return overlap;
      }

      @Override
      public String description() {
        return description;
      }

      @Override
      public Execution start(Machine machine, Ticket ticket) {
        return _ -> {
          action.accept(machine, ticket);
          return Progress.DONE;
        };
      }
    };
  }
}

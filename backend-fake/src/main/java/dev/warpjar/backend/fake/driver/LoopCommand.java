package dev.warpjar.backend.fake.driver;

import dev.warpjar.backend.fake.check.race.Ticket;
import dev.warpjar.backend.fake.machine.Fault;
import dev.warpjar.backend.fake.machine.Machine;
import dev.warpjar.fake.Finding.Kind;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;

/** A graph's while node. Each round puts the body, and the test after it, first in the stream. */
record LoopCommand(long condition, List<Command> body) implements Command {
  @Override
  public String description() {
    return "a graph's loop";
  }

  @Override
  public Execution start(Machine machine, Ticket ticket) {
    machine.conditions().open(condition);
    return new Test(this, System.nanoTime()).start(machine, ticket);
  }

  private record Test(LoopCommand loop, long startNanos) implements Command {
    @Override
    public String description() {
      return loop.description();
    }

    @Override
    public Execution start(Machine machine, Ticket ticket) {
      List<Command> round = new ArrayList<>();
      if (machine.conditions().goesOn(loop.condition)) {
        checkTime(machine.settings().timeLimit());
        round.addAll(loop.body);
        round.add(this);
      }
      return Execution.followedBy(round);
    }

    private void checkTime(Duration limit) {
      if (Duration.ofNanos(System.nanoTime() - startNanos).compareTo(limit) > 0) {
        throw new Fault(
            Kind.TIME_LIMIT,
            description(),
            "A graph's loop has not ended after %d ms. Clear its condition, or raise the time limit."
                .formatted(limit.toMillis()));
      }
    }
  }
}

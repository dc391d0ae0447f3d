package dev.warpjar.backend.fake.driver;

import dev.warpjar.backend.fake.machine.Grid;
import dev.warpjar.backend.fake.machine.GridRequest;
import dev.warpjar.backend.fake.machine.Machine;
import dev.warpjar.backend.fake.machine.Progress;
import dev.warpjar.backend.fake.race.Ticket;

/** A launch in a stream. */
record KernelCommand(GridRequest request) implements Command {
  @Override
  public String description() {
    return "kernel " + request.program().kernel().name();
  }

  @Override
  public Execution start(Machine machine, Ticket ticket) {
    Grid grid = new Grid(machine, request, ticket);
    return new Execution() {
      @Override
      public Progress advance(long deadline) {
        return grid.advance(deadline);
      }

      @Override
      public void close() {
        grid.close();
      }
    };
  }
}

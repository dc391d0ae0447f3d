package dev.warpjar.backend.fake.driver;

import dev.warpjar.backend.fake.check.Checks;
import dev.warpjar.backend.fake.check.race.Ticket;
import dev.warpjar.backend.fake.count.LaunchCounts;
import dev.warpjar.backend.fake.machine.Grid;
import dev.warpjar.backend.fake.machine.GridRequest;
import dev.warpjar.backend.fake.machine.Machine;
import dev.warpjar.backend.fake.machine.Observers;
import dev.warpjar.backend.fake.schedule.GridRun;
import dev.warpjar.backend.fake.schedule.Progress;
import dev.warpjar.ptx.report.SourceMap;
import org.jspecify.annotations.Nullable;

/** A launch in a stream. */
record KernelCommand(GridRequest request, @Nullable SourceMap sources) implements Command {
  @Override
  public String description() {
    return "kernel " + request.program().kernel().name();
  }

  @Override
  public Overlap overlap() {
    return Overlap.KERNEL;
  }

  @Override
  public boolean isDependent() {
    return request.manner().isDependent();
  }

  @Override
  public Execution start(Machine machine, Ticket ticket) {
    Grid grid = new Grid(machine, request);
    Observers checks = Checks.of(grid, ticket);
    Observers observers = sources == null ? checks : new LaunchCounts(grid, sources, checks);
    GridRun run = new GridRun(grid, observers);
    return new Execution() {
      @Override
      public Progress advance(long deadline) {
        return run.advance(deadline);
      }

      @Override
      public void close() {
        observers.close();
        grid.close();
      }
    };
  }
}

package dev.warpjar.backend.fake.check;

import dev.warpjar.backend.fake.check.race.BlockRaces;
import dev.warpjar.backend.fake.check.race.ClusterRaces;
import dev.warpjar.backend.fake.check.race.LaunchRaces;
import dev.warpjar.backend.fake.check.race.Ticket;
import dev.warpjar.backend.fake.check.value.Spills;
import dev.warpjar.backend.fake.machine.Grid;
import dev.warpjar.backend.fake.machine.Observers;
import org.jspecify.annotations.Nullable;

/** The checks of one launch. */
public final class Checks implements Observers {
  private final LaunchRaces races;
  private final @Nullable Slices slices;

  private Checks(Grid grid, Ticket ticket) {
    races = new LaunchRaces(grid, ticket);
    slices = grid.machine.settings().strict() ? Slices.of(grid) : null;
  }

  /** Returns the observers that the settings ask for. */
  public static Observers of(Grid grid, Ticket ticket) {
    return grid.machine.settings().checks() ? new Checks(grid, ticket) : Observers.NONE;
  }

  @Override
  public OfCluster forCluster() {
    ClusterRaces cluster = new ClusterRaces(races);
    return block -> {
      BlockRaces blockRaces = new BlockRaces(cluster, block);
      Spills spills = new Spills();
      return warp -> new WarpChecks(warp, cluster, blockRaces, spills, slices);
    };
  }

  @Override
  public void close() {
    races.close();
  }
}

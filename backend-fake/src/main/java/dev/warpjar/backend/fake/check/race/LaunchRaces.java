package dev.warpjar.backend.fake.check.race;

import dev.warpjar.backend.fake.machine.Grid;
import dev.warpjar.fake.Finding.Kind;

/** What the search for races knows about one running launch. */
public final class LaunchRaces {
  final Ticket ticket;
  final LaunchHistory history;
  final Guesses guesses = new Guesses();
  final Grid grid;

  public LaunchRaces(Grid grid, Ticket ticket) {
    this.grid = grid;
    this.ticket = ticket;
    history = new LaunchHistory(grid::reserve);
  }

  /** Reports what only the launch's end can tell, and drops the rest. */
  public void close() {
    guesses.forEachRace(
        (position, message) -> grid.report(Kind.DATA_RACE, position, () -> message));
    history.close();
  }
}

package dev.warpjar.backend.fake.race;

import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The commands that have used the last two arrays in one block of memory. On a GPU those arrays are
 * the same bytes, so all work on one must come before all work on the next.
 */
public final class ReuseOrder {
  private List<Ticket> onPrevious = List.of();
  private List<Ticket> onLatest = new ArrayList<>();
  private long latestArray;

  /**
   * Notes that a command uses one of the block's arrays, which are numbered in order. Returns a
   * command that uses another of them and is not ordered with this one, or null.
   */
  public synchronized @Nullable Ticket add(long array, Ticket ticket) {
    if (array < latestArray) {
      return onLatest.getLast();
    }
    if (array > latestArray) {
      latestArray = array;
      onPrevious = onLatest;
      onLatest = new ArrayList<>();
    }
    onLatest.removeIf(ticket::follows);
    onLatest.add(ticket);
    return onPrevious.stream().filter(other -> !ticket.follows(other)).findFirst().orElse(null);
  }
}

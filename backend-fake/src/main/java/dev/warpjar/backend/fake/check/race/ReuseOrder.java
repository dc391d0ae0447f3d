package dev.warpjar.backend.fake.check.race;

import dev.warpjar.backend.fake.memory.Allocation;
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

  /** What an allocation's notes say of its place among a block's arrays. */
  private static final class Tenant {
    final ReuseOrder block;
    final long number;
    @Nullable Ticket lastUser;

    Tenant(ReuseOrder block, long number) {
      this.block = block;
      this.number = number;
    }
  }

  /** Makes an array the block's nth, before any command knows its address. */
  public void place(Allocation array, long nth) {
    array.notes = new Tenant(this, nth);
  }

  /** Notes an array's user, and returns an unordered one of another array in its block, or null. */
  public static @Nullable Ticket findRival(Allocation array, Ticket user) {
    if (!(array.notes instanceof Tenant tenant) || tenant.lastUser == user) {
      return null;
    }
    tenant.lastUser = user;
    return tenant.block.add(tenant.number, user);
  }

  /** Ends the sentence about an access to a block that has changed hands without a wait. */
  public static String describe(Ticket rival) {
    return ", whose memory %s uses for another array on another stream. Reuse a block only behind all work on its earlier array"
        .formatted(rival.description);
  }

  private synchronized @Nullable Ticket add(long array, Ticket ticket) {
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

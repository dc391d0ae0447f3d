package dev.warpjar.backend.fake.check.race;

import java.util.List;
import java.util.stream.Stream;

/** One run of a command: its place in its stream, and the work that is known to come before it. */
public final class Ticket {
  private static final int STREAM_LEVELS = 6;
  private static final int MOST_OVERLAPPED = 4;

  /** Names the command, as in "kernel saxpy" or "a fill". */
  public final String description;

  public final int stream;

  /** The stream that launched the graph, for a command in a branch; else the command's own. */
  final int originStream;

  private final int position;
  private volatile Clock known;
  private volatile List<Ticket> overlapped = List.of();
  private volatile boolean holdsDependents;

  /** Takes a position from 1. */
  public Ticket(String description, int stream, int originStream, int position, Clock known) {
    this.originStream = originStream;
    this.description = description;
    this.stream = stream;
    this.position = position;
    this.known = known;
  }

  /** Returns the work of other streams that comes before this command. */
  public Clock known() {
    return known;
  }

  /** Returns this command and all that comes before it. */
  public Clock inclusive() {
    return known.join(Clock.all(position).under(stream, STREAM_LEVELS));
  }

  /** Puts more work before the rest of this command. */
  public synchronized void learn(Clock work) {
    known = known.join(work);
  }

  /**
   * Lets this launch start before the kernel ahead of it has ended, and before those which that one
   * may not have waited for.
   */
  public void overlap(Ticket ahead) {
    overlapped =
        Stream.concat(
                Stream.of(ahead),
                ahead.holdsDependents ? Stream.empty() : ahead.overlapped.stream())
            .filter(kernel -> !kernel.isWithin(known))
            .limit(MOST_OVERLAPPED)
            .toList();
    // Or else the last ticket would keep all before it.
    ahead.overlapped = List.of();
  }

  List<Ticket> overlapped() {
    return overlapped;
  }

  /** Notes that a block waits for the kernel ahead before it lets the next one start. */
  void holdDependents() {
    holdsDependents = true;
  }

  /** Tells whether a command that started earlier comes before this one. */
  boolean follows(Ticket earlier) {
    return earlier.stream == stream || earlier.isWithin(known);
  }

  boolean isWithin(Clock work) {
    return work.timeOf(stream, STREAM_LEVELS) >= position;
  }
}

package dev.warpjar.backend.fake.check.race;

/** One run of a command: its place in its stream, and the work that is known to come before it. */
public final class Ticket {
  private static final int STREAM_LEVELS = 6;

  /** Names the command, as in "kernel saxpy" or "a fill". */
  public final String description;

  public final int stream;

  /** The stream that launched the graph, for a command in a branch; else the command's own. */
  final int originStream;

  private final int position;
  private volatile Clock known;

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

  /** Tells whether a command that started earlier comes before this one. */
  boolean follows(Ticket earlier) {
    return earlier.stream == stream || earlier.isWithin(known);
  }

  boolean isWithin(Clock work) {
    return work.timeOf(stream, STREAM_LEVELS) >= position;
  }
}

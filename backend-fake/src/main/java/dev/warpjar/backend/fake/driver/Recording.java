package dev.warpjar.backend.fake.driver;

import dev.warpjar.backend.fake.check.race.Ticket;
import dev.warpjar.backend.fake.machine.Machine;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Function;

/**
 * What one capture has recorded, in branches that are numbered from 0 for the stream that began it.
 * A replay runs each branch on a stream of its own, so races between them are missing waits.
 */
final class Recording {
  private final List<Entry> entries = new ArrayList<>();

  private sealed interface Entry {}

  private record Work(int branch, Command command) implements Entry {}

  private record Stamp(int branch, FakeEvent event) implements Entry {}

  /** What one branch records next follows what another has recorded so far: a fork or a join. */
  private record Dependency(int first, int then) implements Entry {}

  synchronized void add(int branch, Command command) {
    entries.add(new Work(branch, command));
  }

  synchronized void order(int first, int then) {
    entries.add(new Dependency(first, then));
  }

  /**
   * Returns a copy of a finished recording, with each command between the two events given for it.
   */
  Recording withEvents(Function<Command, List<FakeEvent>> eventsOf) {
    Recording copy = new Recording();
    for (Entry entry : entries) {
      if (entry instanceof Work work) {
        List<FakeEvent> events = eventsOf.apply(work.command);
        Collections.addAll(
            copy.entries,
            new Stamp(work.branch, events.getFirst()),
            work,
            new Stamp(work.branch, events.getLast()));
      } else {
        copy.entries.add(entry);
      }
    }
    return copy;
  }

  /** Tells whether the end of branch 0 follows all work. */
  synchronized boolean isJoined() {
    Set<Integer> awaited = new HashSet<>(Set.of(0));
    for (Entry entry : entries.reversed()) {
      if (entry instanceof Dependency(int first, int then) && awaited.contains(then)) {
        awaited.add(first);
      } else if (entry instanceof Work(int branch, _) && !awaited.contains(branch)) {
        return false;
      }
    }
    return true;
  }

  /** Tells whether two finished recordings differ only in what their commands do. */
  boolean hasShapeOf(Recording other) {
    return shape().equals(other.shape());
  }

  private List<Object> shape() {
    return entries.stream()
        .<Object>map(entry -> entry instanceof Work work ? work.branch : entry)
        .toList();
  }

  /** Returns the commands that replay this finished recording, as often as a stream runs them. */
  List<Command> replayOn(FakeStream stream, Scheduler scheduler) {
    List<Command> commands = new ArrayList<>();
    for (Entry entry : entries) {
      if (!(entry instanceof Work work)) {
        return List.of(new BranchingReplay(entries, stream, scheduler));
      }
      commands.add(work.command);
    }
    return commands;
  }

  /**
   * Queues the branches only when it starts, since a loop replays them an unknown number of times.
   */
  private record BranchingReplay(List<Entry> entries, FakeStream stream, Scheduler scheduler)
      implements Command {
    @Override
    public String description() {
      return "a graph";
    }

    @Override
    public Execution start(Machine machine, Ticket ticket) {
      List<Command> own = new ArrayList<>();
      for (Entry entry : entries) {
        switch (entry) {
          case Work(int branch, Command command) -> queue(branch, command, own);
          case Stamp(int branch, FakeEvent event) ->
              queue(branch, event.recordOn(streamOf(branch)), own);
          case Dependency(int first, int then) -> {
            FakeEvent.Mark mark = new FakeEvent.Mark(streamOf(first));
            queue(first, mark.recording(), own);
            queue(then, mark, own);
          }
        }
      }
      return Execution.followedBy(own);
    }

    private void queue(int branch, Command command, List<Command> own) {
      if (branch == 0) {
        own.add(command);
      } else {
        scheduler.enqueueInBranch(streamOf(branch), command);
      }
    }

    private FakeStream streamOf(int branch) {
      return branch == 0 ? stream : stream.branch(branch, scheduler::newStreamNumber);
    }
  }
}

package dev.warpjar.backend.fake.driver;

import dev.warpjar.model.DriverException;
import dev.warpjar.spi.GraphLoops;
import dev.warpjar.spi.Graphs;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/** Graphs as lists of commands, which a launch queues again. */
final class FakeGraphs implements Graphs, GraphLoops {
  private static final int ILLEGAL_STATE = 401;

  private final FakeDriver driver;
  private final Map<Long, List<Command>> captures = new ConcurrentHashMap<>();

  private record Graph(List<Command> commands) {}

  private static final class Executable {
    final FakeEvent lastLaunch = new FakeEvent(false);
    List<Command> commands;

    Executable(List<Command> commands) {
      this.commands = commands;
    }
  }

  FakeGraphs(FakeDriver driver) {
    this.driver = driver;
  }

  /** Keeps a command if its stream is in capture, and tells whether it is. */
  boolean capture(long stream, Command command) {
    List<Command> commands = captures.isEmpty() ? null : captures.get(stream);
    return commands != null && commands.add(command);
  }

  @Override
  public void beginCapture(long context, long stream) {
    var _ = begin(context, stream, "cuStreamBeginCapture");
  }

  private List<Command> begin(long context, long stream, String call) {
    driver.find(context, stream, FakeStream.class, call);
    List<Command> commands = new ArrayList<>();
    if (captures.putIfAbsent(stream, commands) != null) {
      throw new DriverException(ILLEGAL_STATE, call, "the stream is in capture already");
    }
    return commands;
  }

  @Override
  public long endCapture(long context, long stream) {
    return driver.handles.add(new Graph(end(context, stream)));
  }

  private List<Command> end(long context, long stream) {
    List<Command> commands = captures.remove(stream);
    driver.usable(context, "cuStreamEndCapture");
    if (commands == null) {
      throw new DriverException(ILLEGAL_STATE, "cuStreamEndCapture", "no capture has begun");
    }
    return commands;
  }

  @Override
  public Loop beginLoopCapture(long context, long stream) {
    String call = "cuStreamBeginCaptureToGraph";
    List<Command> body = begin(context, stream, call);
    long condition = driver.usable(context, call).machine.conditions().create();
    return new Loop(
        driver.handles.add(new Graph(List.of(new LoopCommand(condition, body)))), condition);
  }

  @Override
  public void endLoopCapture(long context, long stream) {
    var _ = end(context, stream);
  }

  @Override
  public void destroyGraph(long context, long graph) {
    driver.handles.remove(graph, Graph.class, "cuGraphDestroy");
  }

  @Override
  public long instantiate(long context, long graph) {
    Graph source = driver.find(context, graph, Graph.class, "cuGraphInstantiateWithFlags");
    return driver.handles.add(new Executable(source.commands()));
  }

  @Override
  public boolean tryUpdate(long context, long executable, long graph) {
    String call = "cuGraphExecUpdate";
    Executable target = driver.find(context, executable, Executable.class, call);
    List<Command> commands = driver.handles.get(graph, Graph.class, call).commands();
    boolean alike = commands.size() == target.commands.size();
    if (alike) {
      target.commands = commands;
    }
    return alike;
  }

  @Override
  public void launchGraph(long context, long stream, long executable) {
    Executable graph = driver.find(context, executable, Executable.class, "cuGraphLaunch");
    FakeStream queue = driver.handles.get(stream, FakeStream.class, "cuGraphLaunch");
    FakeEvent.Mark earlier = graph.lastLaunch.mark();
    if (earlier != null) {
      driver.scheduler.enqueue(queue, earlier);
    }
    graph.commands.forEach(command -> driver.scheduler.enqueue(queue, command));
    driver.scheduler.enqueue(queue, graph.lastLaunch.recordOn(queue));
  }

  @Override
  public void destroyExecutable(long context, long executable) {
    driver.handles.remove(executable, Executable.class, "cuGraphExecDestroy");
  }
}

package dev.warpjar.backend.fake.driver;

import dev.warpjar.spi.GraphLoops;
import dev.warpjar.spi.GraphTiming;
import dev.warpjar.spi.Graphs;
import java.util.ArrayList;
import java.util.List;
import java.util.OptionalLong;

/** Graphs as recorded commands, which a launch queues again. */
final class FakeGraphs implements Graphs, GraphLoops, GraphTiming {
  // No kernel overlaps one outside its graph.
  private static final Command BOUNDARY = Command.of("a graph", (_, _) -> {});

  private final FakeDriver driver;
  private final Captures captures;

  private record Graph(Recording body, OptionalLong loopCondition) {
    boolean hasShapeOf(Graph other) {
      return loopCondition.isPresent() == other.loopCondition.isPresent()
          && body.hasShapeOf(other.body);
    }

    List<Command> launchOn(FakeStream stream, Scheduler scheduler) {
      List<Command> once = body.replayOn(stream, scheduler);
      return loopCondition.isEmpty()
          ? once
          : List.of(new LoopCommand(loopCondition.getAsLong(), once));
    }
  }

  private static final class Executable {
    final FakeEvent lastLaunch = new FakeEvent(false);
    Graph graph;

    Executable(Graph graph) {
      this.graph = graph;
    }
  }

  FakeGraphs(FakeDriver driver, Captures captures) {
    this.driver = driver;
    this.captures = captures;
  }

  @Override
  public void beginCapture(long context, long stream) {
    var _ = captures.begin(context, stream, "cuStreamBeginCapture");
  }

  @Override
  public long endCapture(long context, long stream) {
    return driver.handles.add(new Graph(captures.end(context, stream), OptionalLong.empty()));
  }

  @Override
  public Loop beginLoopCapture(long context, long stream) {
    String call = "cuStreamBeginCaptureToGraph";
    Recording body = captures.begin(context, stream, call);
    long condition = driver.usable(context, call).machine.conditions().create();
    return new Loop(driver.handles.add(new Graph(body, OptionalLong.of(condition))), condition);
  }

  @Override
  public void endLoopCapture(long context, long stream) {
    var _ = captures.end(context, stream);
  }

  @Override
  public void destroyGraph(long context, long graph) {
    driver.handles.remove(graph, Graph.class, "cuGraphDestroy");
  }

  @Override
  public Timed withEvents(long context, long graph) {
    String call = "cuGraphClone";
    List<Node> nodes = new ArrayList<>();
    Recording body =
        driver
            .find(context, graph, Graph.class, call)
            .body
            .withEvents(
                command -> {
                  long start = driver.createEvent(context, true);
                  long end = driver.createEvent(context, true);
                  nodes.add(
                      command instanceof KernelCommand kernel
                          ? new Node(Kind.KERNEL, kernel.request().kernel(), start, end)
                          : new Node(
                              command.description().contains("fill")
                                  ? Kind.FILL
                                  : command.description().contains("copy") ? Kind.COPY : Kind.OTHER,
                              "",
                              start,
                              end));
                  return List.of(
                      driver.handles.get(start, FakeEvent.class, call),
                      driver.handles.get(end, FakeEvent.class, call));
                });
    return new Timed(driver.handles.add(new Graph(body, OptionalLong.empty())), nodes);
  }

  @Override
  public long instantiate(long context, long graph) {
    Graph source = driver.find(context, graph, Graph.class, "cuGraphInstantiateWithFlags");
    return driver.handles.add(new Executable(source));
  }

  @Override
  public boolean tryUpdate(long context, long executable, long graph) {
    String call = "cuGraphExecUpdate";
    Executable target = driver.find(context, executable, Executable.class, call);
    Graph update = driver.handles.get(graph, Graph.class, call);
    boolean alike = update.hasShapeOf(target.graph);
    if (alike) {
      target.graph = update;
    }
    return alike;
  }

  @Override
  public void launchGraph(long context, long stream, long executable) {
    Executable target = driver.find(context, executable, Executable.class, "cuGraphLaunch");
    FakeStream queue = driver.handles.get(stream, FakeStream.class, "cuGraphLaunch");
    FakeEvent.Mark earlier = target.lastLaunch.mark();
    if (earlier != null) {
      driver.scheduler.enqueue(queue, earlier);
    }
    driver.scheduler.enqueue(queue, BOUNDARY);
    target
        .graph
        .launchOn(queue, driver.scheduler)
        .forEach(command -> driver.scheduler.enqueue(queue, command));
    driver.scheduler.enqueue(queue, BOUNDARY);
    driver.scheduler.enqueue(queue, target.lastLaunch.recordOn(queue));
  }

  @Override
  public void destroyExecutable(long context, long executable) {
    driver.handles.remove(executable, Executable.class, "cuGraphExecDestroy");
  }
}

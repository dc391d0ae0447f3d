package dev.warpjar.backend.ffm;

import static dev.warpjar.backend.common.CudaConstants.STREAM_CAPTURE_MODE_RELAXED;

import dev.warpjar.model.DriverException;
import dev.warpjar.spi.GraphLoops;
import dev.warpjar.spi.Graphs;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/** Graphs by capture, and while nodes. */
final class FfmGraphs implements Graphs, GraphLoops {
  private static final int ERROR_GRAPH_EXEC_UPDATE_FAILURE = 910;
  private static final int GRAPH_COND_ASSIGN_DEFAULT = 1;
  private static final int GRAPH_NODE_TYPE_CONDITIONAL = 13;
  private static final int GRAPH_COND_TYPE_WHILE = 1;

  // The offsets in CUgraphNodeParams, for a conditional node.
  private static final int NODE_TYPE = 0;
  private static final int CONDITION = 16;
  private static final int CONDITION_TYPE = 24;
  private static final int BODY_COUNT = 28;
  private static final int BODIES = 32;
  private static final int BODY_CONTEXT = 40;

  private final Libcuda cuda;
  private final Map<Long, Long> loopsByStream = new ConcurrentHashMap<>();

  /**
   * When a capture fails, the driver destroys the body although its loop still owns it, and then
   * crashes if the loop is destroyed. So such loops are left to the process's end.
   */
  private final Set<Long> brokenLoops = ConcurrentHashMap.newKeySet();

  FfmGraphs(Libcuda cuda) {
    this.cuda = cuda;
  }

  @Override
  public void beginCapture(long context, long stream) {
    cuda.call(context, DriverSymbol.STREAM_BEGIN_CAPTURE, stream, STREAM_CAPTURE_MODE_RELAXED);
  }

  @Override
  public long endCapture(long context, long stream) {
    try (Scratch graph = Scratch.borrow()) {
      cuda.call(context, DriverSymbol.STREAM_END_CAPTURE, stream, graph.address(0));
      return graph.getLong(0);
    }
  }

  @Override
  public void destroyGraph(long context, long graph) {
    if (!brokenLoops.remove(graph)) {
      cuda.call(context, DriverSymbol.GRAPH_DESTROY, graph);
    }
  }

  @Override
  public long instantiate(long context, long graph) {
    return cuda.fetch(context, DriverSymbol.GRAPH_INSTANTIATE_WITH_FLAGS, graph, 0);
  }

  @Override
  public boolean tryUpdate(long context, long executable, long graph) {
    try (Scratch unreadReason = Scratch.borrow()) {
      return cuda.ask(
          context,
          DriverSymbol.GRAPH_EXEC_UPDATE,
          ERROR_GRAPH_EXEC_UPDATE_FAILURE,
          executable,
          graph,
          unreadReason.address(0));
    }
  }

  @Override
  public void launchGraph(long context, long stream, long executable) {
    cuda.call(context, DriverSymbol.GRAPH_LAUNCH, executable, stream);
  }

  @Override
  public void destroyExecutable(long context, long executable) {
    cuda.call(context, DriverSymbol.GRAPH_EXEC_DESTROY, executable);
  }

  @Override
  public Loop beginLoopCapture(long context, long stream) {
    long graph = cuda.fetch(context, DriverSymbol.GRAPH_CREATE, 0);
    try {
      DriverSymbol create = DriverSymbol.GRAPH_CONDITIONAL_HANDLE_CREATE;
      long condition = cuda.fetch(context, create, graph, context, 1, GRAPH_COND_ASSIGN_DEFAULT);
      long body = addWhileNode(context, graph, condition);
      DriverSymbol capture = DriverSymbol.STREAM_BEGIN_CAPTURE_TO_GRAPH;
      cuda.call(context, capture, stream, body, 0, 0, 0, STREAM_CAPTURE_MODE_RELAXED);
      loopsByStream.put(stream, graph);
      return new Loop(graph, condition);
    } catch (DriverException e) {
      destroyGraph(context, graph);
      throw e;
    }
  }

  /** Returns the node's body, which the node owns. */
  private long addWhileNode(long context, long graph, long condition) {
    try (Scratch node = Scratch.zeroed()) {
      node.putInt(NODE_TYPE, GRAPH_NODE_TYPE_CONDITIONAL);
      node.putLong(CONDITION, condition);
      node.putInt(CONDITION_TYPE, GRAPH_COND_TYPE_WHILE);
      node.putInt(BODY_COUNT, 1);
      node.putLong(BODY_CONTEXT, context);
      cuda.fetch(context, DriverSymbol.GRAPH_ADD_NODE, graph, 0, 0, node.address(0));
      return node.getLongBehind(BODIES);
    }
  }

  @Override
  public void endLoopCapture(long context, long stream) {
    Long loop = loopsByStream.remove(stream);
    try {
      endCapture(context, stream);
    } catch (DriverException e) {
      if (loop != null) {
        brokenLoops.add(loop);
      }
      throw e;
    }
  }
}

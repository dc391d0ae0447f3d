package dev.warpjar.backend.jcuda;

import static dev.warpjar.backend.common.CudaConstants.STREAM_CAPTURE_MODE_RELAXED;
import static dev.warpjar.backend.jcuda.Calls.call;
import static dev.warpjar.backend.jcuda.Handles.stream;

import dev.warpjar.spi.Graphs;
import jcuda.driver.CUgraph;
import jcuda.driver.CUgraphExec;
import jcuda.driver.JCudaDriver;

/**
 * Graphs by capture. JCuda's {@code cuGraphExecUpdate} only throws, so none is updated in place.
 */
final class JcudaGraphs implements Graphs {
  @Override
  public void beginCapture(long context, long stream) {
    call(
        context,
        "cuStreamBeginCapture",
        () -> JCudaDriver.cuStreamBeginCapture(stream(stream), STREAM_CAPTURE_MODE_RELAXED));
  }

  @Override
  public long endCapture(long context, long stream) {
    CUgraph graph = new CUgraph();
    call(
        context, "cuStreamEndCapture", () -> JCudaDriver.cuStreamEndCapture(stream(stream), graph));
    return Handles.valueOf(graph);
  }

  @Override
  public void destroyGraph(long context, long graph) {
    call(context, "cuGraphDestroy", () -> JCudaDriver.cuGraphDestroy(graph(graph)));
  }

  @Override
  public long instantiate(long context, long graph) {
    CUgraphExec executable = new CUgraphExec();
    call(
        context,
        "cuGraphInstantiateWithFlags",
        () -> JCudaDriver.cuGraphInstantiate(executable, graph(graph), 0));
    return Handles.valueOf(executable);
  }

  @Override
  public void launchGraph(long context, long stream, long executable) {
    HotCall.queue(HotCall.Kind.GRAPH_LAUNCH, context, stream, executable);
  }

  @Override
  public void destroyExecutable(long context, long executable) {
    CUgraphExec handle = Handles.set(new CUgraphExec(), executable);
    call(context, "cuGraphExecDestroy", () -> JCudaDriver.cuGraphExecDestroy(handle));
  }

  private static CUgraph graph(long handle) {
    return Handles.set(new CUgraph(), handle);
  }
}

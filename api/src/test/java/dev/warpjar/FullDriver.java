package dev.warpjar;

import dev.warpjar.spi.Graphs;
import dev.warpjar.spi.MemoryPools;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.function.BooleanSupplier;

/** A {@link ManualDriver} with pools and graphs. */
class FullDriver extends ManualDriver implements MemoryPools, Graphs {
  private final Map<Long, List<BooleanSupplier>> captures = new HashMap<>();
  private final Map<Long, List<BooleanSupplier>> graphs = new HashMap<>();

  @Override
  void queue(long stream, BooleanSupplier step) {
    if (captures.containsKey(stream)) {
      captures.get(stream).add(step);
    } else {
      super.queue(stream, step);
    }
  }

  @Override
  public synchronized long createPool(long context, int ordinal) {
    return create();
  }

  @Override
  public synchronized void destroyPool(long context, long pool) {
    destroy(pool);
  }

  @Override
  public long allocateFromPool(long context, long stream, long pool, long bytes) {
    return allocate(context, bytes);
  }

  @Override
  public synchronized void freeToPool(long context, long stream, long address) {
    if (faultCode != 0) {
      free(context, address); // Nothing queued runs any more.
    } else {
      queueAction(stream, () -> free(context, address));
    }
  }

  @Override
  public OptionalLong reservedBytes(long context, long pool) {
    return OptionalLong.of(allocatedBytes());
  }

  @Override
  public void trimPool(long context, long pool, long keptBytes) {}

  @Override
  public synchronized void beginCapture(long context, long stream) {
    captures.put(stream, new ArrayList<>());
  }

  @Override
  public synchronized long endCapture(long context, long stream) {
    return keep(captures.remove(stream));
  }

  private long keep(List<BooleanSupplier> steps) {
    long graph = create();
    graphs.put(graph, steps);
    return graph;
  }

  @Override
  public synchronized void destroyGraph(long context, long graph) {
    destroy(graph);
    graphs.remove(graph);
  }

  @Override
  public synchronized long instantiate(long context, long graph) {
    return keep(graphs.get(graph));
  }

  @Override
  public synchronized boolean tryUpdate(long context, long executable, long graph) {
    boolean alike = graphs.get(executable).size() == graphs.get(graph).size();
    if (alike) {
      graphs.put(executable, graphs.get(graph));
    }
    return alike;
  }

  @Override
  public synchronized void launchGraph(long context, long stream, long executable) {
    graphs.get(executable).forEach(step -> queue(stream, step));
    queueAction(stream, () -> require(graphs.containsKey(executable), "destroyed a busy graph"));
  }

  @Override
  public void destroyExecutable(long context, long executable) {
    destroyGraph(context, executable);
  }
}

package dev.warpjar.benchmarks.request;

import dev.warpjar.Device;
import dev.warpjar.DeviceStream;
import dev.warpjar.Launch;
import dev.warpjar.benchmarks.Trial;
import dev.warpjar.benchmarks.kernels.Vectors;
import java.util.List;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.LinkedTransferQueue;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** The request as the README writes it, with every guard on. */
final class WarpjarRequests implements AutoCloseable {
  private final Device gpu;
  private final Vectors vectors;
  private final List<DeviceStream> streams;
  private final ExecutorService platformThreads =
      Executors.newFixedThreadPool(Load.STREAM_EACH.callers);
  private final ExecutorService virtualThreads = Executors.newVirtualThreadPerTaskExecutor();

  WarpjarRequests(Device gpu, Vectors vectors) {
    this.gpu = gpu;
    this.vectors = vectors;
    this.streams = Stream.generate(gpu::newStream).limit(Load.STREAM_EACH.streams).toList();
  }

  /** Sets up a load. Several callers note their waits in {@code latencies}. */
  Trial trial(Load load, int elements, Latencies latencies) {
    IntFunction<Request> requestOf = requests(load, elements);
    List<Caller> callers =
        IntStream.range(0, load.callers)
            .mapToObj(i -> new Caller(requestOf.apply(i), elements))
            .toList();
    return load == Load.ONE_CALLER
        ? callers.getFirst()::send
        : new ConcurrentCallers(
            callers, load.isVirtual() ? virtualThreads : platformThreads, latencies);
  }

  /** Returns the request of each caller, by its number. */
  private IntFunction<Request> requests(Load load, int elements) {
    return switch (load) {
      case ONE_CALLER, DEFAULT_STREAM -> _ -> (x, y) -> serve(Launch.over(x.length), x, y);
      case STREAM_EACH, VIRTUAL_SHARING ->
          caller -> {
            DeviceStream stream = streams.get(caller % streams.size());
            return (x, y) -> serve(Launch.over(x.length).on(stream), x, y);
          };
      case PINNED -> caller -> onPinnedArrays(streams.get(caller), elements);
      case VIRTUAL_QUEUEING -> {
        // It hands a stream straight to the longest waiter. A fair lock would be the bottleneck.
        BlockingQueue<DeviceStream> idle = new LinkedTransferQueue<>(streams);
        yield _ -> (x, y) -> serveOnNext(idle, x, y);
      }
    };
  }

  private float[] serve(Launch launch, float[] hostX, float[] hostY) {
    try (var x = gpu.upload(hostX);
        var y = gpu.upload(hostY)) {
      vectors.saxpy(launch, hostX.length, Request.FACTOR, x, y);
      return y.toArray();
    }
  }

  /** The buffers go with the device. */
  private Request onPinnedArrays(DeviceStream stream, int elements) {
    var x = gpu.allocatePinned((long) elements * Float.BYTES).asFloats();
    var y = gpu.allocatePinned((long) elements * Float.BYTES).asFloats();
    return (hostX, hostY) -> {
      x.copyFrom(hostX);
      y.copyFrom(hostY);
      vectors.saxpy(Launch.over(elements).on(stream), elements, Request.FACTOR, x, y);
      return y.toArray();
    };
  }

  private float[] serveOnNext(BlockingQueue<DeviceStream> idle, float[] x, float[] y) {
    DeviceStream stream;
    try {
      stream = idle.take();
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new IllegalStateException("Interrupted while waiting for a stream.", e);
    }
    try {
      return serve(Launch.over(x.length).on(stream), x, y);
    } finally {
      idle.add(stream);
    }
  }

  @Override
  public void close() {
    platformThreads.close();
    virtualThreads.close();
    streams.forEach(DeviceStream::close);
  }
}

package dev.warpjar.benchmarks.runtime;

import dev.warpjar.Allocator;
import dev.warpjar.Backends;
import dev.warpjar.Device;
import dev.warpjar.DeviceArray;
import dev.warpjar.DeviceGraph;
import dev.warpjar.DeviceStream;
import dev.warpjar.Launch;
import dev.warpjar.PinnedBuffer;
import dev.warpjar.area.ModuleRequest;
import dev.warpjar.benchmarks.kernels.Vectors;
import java.util.ArrayList;
import java.util.List;

/** Warpjar's public API, with every guard on, through one backend. */
final class WarpjarContender extends JvmContender {
  /** Above this, adding one to a float changes nothing. */
  private static final long LAST_COUNTABLE = 1 << 24;

  private final Device device;
  private final Vectors vectors;
  private final List<WarpjarLane> lanes = new ArrayList<>();

  WarpjarContender(String backend) {
    device = Device.open(Backends.named(backend));
    vectors = Vectors.load(device);
  }

  Device device() {
    return device;
  }

  /** Returns the code that runs, so that the peers can load the same. */
  ModuleRequest<?> request() {
    return vectors.module().request();
  }

  @Override
  Lane newLane() {
    lanes.add(new WarpjarLane(lanes.isEmpty() ? device.defaultStream() : device.newStream()));
    return lanes.getLast();
  }

  @Override
  public void verify() {
    for (WarpjarLane lane : lanes) {
      for (float sum : lane.y.toArray()) {
        if (sum != (float) Math.min(lane.launches, LAST_COUNTABLE)) {
          throw new IllegalStateException(
              "%s of %d launches ran on %s.".formatted(sum, lane.launches, device));
        }
      }
    }
  }

  @Override
  public void close() {
    super.close();
    device.close();
  }

  private final class WarpjarLane implements Lane {
    private final DeviceStream stream;
    private final Launch launch;
    private final DeviceArray.OfFloat x = device.allocateFloats(Work.ELEMENTS);
    private final DeviceArray.OfFloat y = device.allocateFloats(Work.ELEMENTS);
    private long launches;

    WarpjarLane(DeviceStream stream) {
      this.stream = stream;
      this.launch = Launch.over(Work.ELEMENTS).on(stream);
      x.fill(1, stream);
      y.fill(0, stream);
    }

    @Override
    public void launch() {
      vectors.saxpy(launch, Work.ELEMENTS, 1f, x, y);
      launches++;
    }

    @Override
    public void await() {
      stream.synchronize();
    }

    @Override
    public Runnable recordGraph() {
      DeviceGraph graph =
          stream.recordGraph(
              () -> {
                for (int i = 0; i < Work.GRAPH_NODES; i++) {
                  vectors.saxpy(launch, Work.ELEMENTS, 1f, x, y);
                }
              });
      return () -> {
        graph.launch(stream);
        launches += Work.GRAPH_NODES;
      };
    }

    @Override
    public Runnable arrayCopy(float[] host, boolean up) {
      DeviceArray.OfFloat array = device.upload(host);
      return up ? () -> array.copyFrom(host) : () -> array.copyTo(host);
    }

    @Override
    public Runnable pinnedCopy(int bytes, boolean up) {
      DeviceArray array = device.allocateBytes(bytes);
      PinnedBuffer pinned = device.allocatePinned(bytes);
      return up ? () -> array.copyFrom(pinned, stream) : () -> array.copyTo(pinned, stream);
    }

    @Override
    public Runnable allocateAndFree(int bytes) {
      Allocator inOrder = device.pool().on(stream);
      return () -> inOrder.allocateBytes(bytes).close();
    }
  }
}

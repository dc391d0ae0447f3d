package dev.warpjar.benchmarks.runtime;

import dev.warpjar.Allocator;
import dev.warpjar.Backends;
import dev.warpjar.Device;
import dev.warpjar.DeviceArray;
import dev.warpjar.DeviceGraph;
import dev.warpjar.DeviceStream;
import dev.warpjar.Launch;
import dev.warpjar.PinnedBuffer;
import dev.warpjar.benchmarks.kernels.Vectors;
import java.lang.foreign.MemorySegment;
import java.util.Arrays;

/** Warpjar's public API, with every guard on, through one backend. */
final class WarpjarContender extends JvmContender {
  private final Device device;
  private final Vectors vectors;
  private boolean defaultStreamTaken;

  WarpjarContender(String backend) {
    device = Device.open(Backends.named(backend));
    vectors = Vectors.load(device);
  }

  Vectors vectors() {
    return vectors;
  }

  @Override
  Lane newLane() {
    DeviceStream stream = defaultStreamTaken ? device.newStream() : device.defaultStream();
    defaultStreamTaken = true;
    return new WarpjarLane(stream);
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

    WarpjarLane(DeviceStream stream) {
      this.stream = stream;
      this.launch = Launch.over(Work.ELEMENTS).on(stream);
      x.fill(1, stream);
      y.fill(0, stream);
    }

    @Override
    public void launch() {
      vectors.saxpy(launch, Work.ELEMENTS, 1f, x, y);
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
      return () -> graph.launch(stream);
    }

    @Override
    public void awaitDevice() {
      device.synchronize();
    }

    /** Each upload of a turn has an array of its own, so that none can supersede another. */
    @Override
    public Copies arrayCopies(float[] host) {
      var arrays = new DeviceArray.OfFloat[Work.copiesInTurn(host.length * Float.BYTES)];
      Arrays.setAll(arrays, _ -> device.upload(host));
      int[] last = {0};
      Runnable up =
          () -> {
            last[0] = (last[0] + 1) % arrays.length;
            arrays[last[0]].copyFrom(host);
          };
      return new Copies(MemorySegment.ofArray(host), up, () -> arrays[last[0]].copyTo(host));
    }

    @Override
    public Copies pinnedCopies(int bytes) {
      DeviceArray array = device.allocateBytes(bytes);
      PinnedBuffer pinned = device.allocatePinned(bytes);
      return new Copies(
          pinned.segment(),
          () -> array.copyFrom(pinned, stream),
          () -> array.copyTo(pinned, stream));
    }

    @Override
    public Runnable allocateAndFree(int bytes, boolean onStream) {
      Allocator allocator = onStream ? device.pool().on(stream) : device;
      return () -> allocator.allocateBytes(bytes).close();
    }

    @Override
    public float[] sums() {
      return y.toArray();
    }
  }
}

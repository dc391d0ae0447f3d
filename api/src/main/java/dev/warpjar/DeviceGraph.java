package dev.warpjar;

import dev.warpjar.runtime.graph.Replay;

/**
 * Work that {@link DeviceStream#recordGraph} recorded, to be launched as one operation. It keeps
 * the arrays, buffers and modules that it uses, even closed ones, until it is closed itself.
 */
public final class DeviceGraph implements AutoCloseable {
  private final DeviceStream recordedOn;
  private final Replay replay;

  DeviceGraph(DeviceStream recordedOn, Replay replay) {
    this.recordedOn = recordedOn;
    this.replay = replay;
  }

  /** Queues the work on the stream that it was recorded on. This allocates nothing. */
  public void launch() {
    launch(recordedOn);
  }

  /**
   * Queues the work on any stream of the same device. Two launches of one graph never overlap.
   *
   * @throws IllegalArgumentException if the stream is another device's
   */
  public void launch(DeviceStream stream) {
    replay.launch(stream.queue);
  }

  /**
   * Records again, on the same stream, for later launches. Where only arguments and shapes differ,
   * that is cheaper than a new graph. If it fails, the graph stays as it was.
   *
   * @throws IllegalStateException if that stream is closed, or for what {@link
   *     DeviceStream#recordGraph} forbids
   */
  public void update(Runnable calls) {
    replay.update(_ -> calls.run());
  }

  /** Closes the graph without waiting. Its queued launches still run. */
  @Override
  public void close() {
    replay.close();
  }
}

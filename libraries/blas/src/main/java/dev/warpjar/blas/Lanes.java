package dev.warpjar.blas;

import dev.warpjar.Device;
import dev.warpjar.DeviceStream;
import dev.warpjar.Registration;
import dev.warpjar.spi.toolkit.LongCalls;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;

/**
 * Gives each stream a lane. When a stream is gone its lane waits for the next one, because
 * destroying a cuBLAS handle stalls the whole device and breaks any graph being recorded.
 */
final class Lanes {
  private final Map<DeviceStream, Lane> assigned = new ConcurrentHashMap<>();
  private final Queue<Lane> idle = new ConcurrentLinkedQueue<>();
  private final Queue<Lane> all = new ConcurrentLinkedQueue<>();
  private final Map<DeviceStream, Registration> streamEnds = new ConcurrentHashMap<>();
  private final Registration deviceEnd;
  private volatile boolean closed;

  /** Has the device close them, if nobody else does. */
  Lanes(Device device) {
    deviceEnd = device.defaultStream().onDestroy(this::free);
  }

  /** Returns the stream's lane, locked. */
  Lane enter(DeviceStream stream) {
    if (stream.isLent()) {
      // Another thread could hold the lane, and wait for the stream.
      throw new IllegalStateException(
          "This thread has lent the stream, and a product takes a loan of its own."
              + " Close the StreamLoan before multiplying.");
    }
    Lane lane = assigned.get(stream);
    if (lane == null) {
      if (closed) {
        throw closedError();
      }
      lane = assign(stream);
    }
    lane.lock.lock();
    if (closed) {
      lane.lock.unlock();
      throw closedError();
    }
    return lane;
  }

  private static IllegalStateException closedError() {
    return new IllegalStateException("This Blas is closed. Close it after its last use.");
  }

  private Lane assign(DeviceStream stream) {
    Lane lane = idle.poll();
    if (lane == null) {
      lane = new Lane();
      all.add(lane);
    }
    Lane winner = assigned.putIfAbsent(stream, lane);
    if (winner != null) {
      idle.add(lane);
      return winner;
    }
    try {
      streamEnds.put(stream, stream.onDestroy(() -> release(stream)));
      return lane;
    } catch (RuntimeException e) {
      release(stream);
      throw e;
    }
  }

  private void release(DeviceStream stream) {
    streamEnds.remove(stream);
    Lane lane = assigned.remove(stream);
    if (lane != null) {
      idle.add(lane);
    }
  }

  /** Waits for the products that are being queued, and frees what the lanes hold. */
  void close() {
    free();
    streamEnds.values().forEach(Registration::close);
    deviceEnd.close();
  }

  private void free() {
    closed = true;
    for (Lane lane : all) {
      lane.lock.lock();
      try {
        boolean _ =
            LongCalls.get(
                () -> {
                  lane.destroyHandles();
                  return true;
                });
        lane.workspace.close();
      } finally {
        lane.lock.unlock();
      }
    }
  }
}

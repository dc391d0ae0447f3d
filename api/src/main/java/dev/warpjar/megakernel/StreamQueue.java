package dev.warpjar.megakernel;

import dev.warpjar.DeviceStream;
import dev.warpjar.runtime.WorkQueue;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;

/** Reaches the queue behind a stream. A public method would show it to users for ever. */
final class StreamQueue {
  private static final VarHandle QUEUE = find();

  private StreamQueue() {}

  private static VarHandle find() {
    try {
      return MethodHandles.privateLookupIn(DeviceStream.class, MethodHandles.lookup())
          .findVarHandle(DeviceStream.class, "queue", WorkQueue.class);
    } catch (ReflectiveOperationException e) {
      throw new LinkageError("DeviceStream has lost its field queue", e);
    }
  }

  static WorkQueue of(DeviceStream stream) {
    return (WorkQueue) QUEUE.get(stream);
  }
}

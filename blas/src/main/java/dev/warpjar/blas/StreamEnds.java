package dev.warpjar.blas;

import dev.warpjar.DeviceStream;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/**
 * As {@link DeviceStream#onDestroy}, for actions that can be withdrawn. A stream would otherwise
 * keep something of every {@link Blas} that was ever opened and closed beside it.
 */
final class StreamEnds {
  private static final Map<DeviceStream, Set<Runnable>> ACTIONS = new ConcurrentHashMap<>();

  private StreamEnds() {}

  /** Adds an action, and returns what withdraws it. */
  static Runnable onDestroy(DeviceStream stream, Runnable action) {
    Set<Runnable> fresh = ConcurrentHashMap.newKeySet();
    Set<Runnable> known = ACTIONS.putIfAbsent(stream, fresh);
    if (known == null) {
      try {
        stream.onDestroy(
            () -> {
              ACTIONS.remove(stream);
              fresh.forEach(Runnable::run);
            });
      } catch (RuntimeException e) {
        ACTIONS.remove(stream);
        throw e;
      }
    }
    Set<Runnable> actions = known == null ? fresh : known;
    actions.add(action);
    return () -> actions.remove(action);
  }

  static int pending(DeviceStream stream) {
    return ACTIONS.getOrDefault(stream, Set.of()).size();
  }
}

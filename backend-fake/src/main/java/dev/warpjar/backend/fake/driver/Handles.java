package dev.warpjar.backend.fake.driver;

import dev.warpjar.model.DriverCodes;
import dev.warpjar.model.DriverException;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;

/** The objects behind a driver's handles. No number is used twice. */
final class Handles {
  /** Handles are as wide as the pointers that NVIDIA's are, so that one that is cut is invalid. */
  static final long WIDE = 0x7F00_0000_0000L;

  private final Map<Long, Object> objects = new ConcurrentHashMap<>();
  private final AtomicLong last = new AtomicLong(WIDE);

  long add(Object object) {
    long handle = last.incrementAndGet();
    objects.put(handle, object);
    return handle;
  }

  <T> T get(long handle, Class<T> type, String call) {
    Object object = objects.get(handle);
    if (!type.isInstance(object)) {
      throw new DriverException(DriverCodes.INVALID_HANDLE, call, "");
    }
    return type.cast(object);
  }

  <T> T remove(long handle, Class<T> type, String call) {
    T object = get(handle, type, call);
    objects.remove(handle);
    return object;
  }
}

package dev.warpjar.backend.common;

import dev.warpjar.ptx.CudaVersion;
import dev.warpjar.spi.Backend;
import dev.warpjar.spi.DeviceAttribute;
import dev.warpjar.spi.Driver;
import dev.warpjar.spi.MemoryPools;
import dev.warpjar.spi.Probe;
import java.lang.foreign.Arena;
import java.lang.reflect.InvocationHandler;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.util.Optional;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** The backend of a {@link Rehearsal}: its driver agrees to everything, and does nothing. */
final class StandIn implements Backend, InvocationHandler {
  private static final long MEMORY_BYTES = 1 << 30;

  private long lastHandle;

  @Override
  public String name() {
    return "rehearsal";
  }

  @Override
  public int priority() {
    return 0;
  }

  @Override
  public Probe probe() {
    Class<?>[] types = {Driver.class, MemoryPools.class};
    return new Probe.Ready(
        (Driver) Proxy.newProxyInstance(Driver.class.getClassLoader(), types, this));
  }

  @Override
  public @Nullable Object invoke(Object driver, Method method, Object[] arguments) {
    return switch (method.getName()) {
      case "feature" -> Optional.ofNullable(arguments[0] == MemoryPools.class ? driver : null);
      case "version" -> new CudaVersion(13, 0);
      case "deviceName" -> name();
      case "deviceUuid" -> new UUID(0, 0);
      case "deviceMemoryBytes" -> MEMORY_BYTES;
      case "deviceAttribute" -> arguments[1] == DeviceAttribute.COMPUTE_CAPABILITY_MAJOR ? 9 : 1;
      case "allocatePinned" -> Arena.ofAuto().allocate((long) arguments[1]);
      default -> anyOf(method.getReturnType());
    };
  }

  private @Nullable Object anyOf(Class<?> type) {
    if (type == long.class) {
      return ++lastHandle;
    } else if (type == int.class) {
      return 1;
    }
    return type == boolean.class ? true : null;
  }
}

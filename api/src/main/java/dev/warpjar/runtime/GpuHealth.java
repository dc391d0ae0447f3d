package dev.warpjar.runtime;

import dev.warpjar.model.DeviceFaultException;
import dev.warpjar.model.DriverException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** The first fatal fault of one GPU, shared by all its open devices, whatever their backends. */
final class GpuHealth {
  private static final int LAUNCHES_IN_MESSAGE = 8;

  // A faulted GPU stays here for good, so that opening it again gives the first cause.
  private static final Map<UUID, GpuHealth> BY_UUID = new HashMap<>();

  private final UUID uuid;
  private final List<Context> contexts = new CopyOnWriteArrayList<>();
  private final List<Listener> listeners = new CopyOnWriteArrayList<>();
  private volatile @Nullable Fault fault;

  private record Listener(Context context, Consumer<? super DeviceFaultException> action) {}

  private record Fault(String explanation, DriverException cause, List<String> launches) {
    DeviceFaultException toException() {
      return new DeviceFaultException(explanation, cause, launches);
    }
  }

  private GpuHealth(UUID uuid) {
    this.uuid = uuid;
  }

  static GpuHealth join(UUID uuid, Context context) {
    synchronized (BY_UUID) {
      GpuHealth health = BY_UUID.computeIfAbsent(uuid, GpuHealth::new);
      health.contexts.add(context);
      return health;
    }
  }

  void leave(Context context) {
    synchronized (BY_UUID) {
      contexts.remove(context);
      listeners.removeIf(listener -> listener.context() == context);
      if (contexts.isEmpty() && fault == null) {
        BY_UUID.remove(uuid);
      }
    }
  }

  boolean isFaulted() {
    return fault != null;
  }

  /** Calls a listener once, at the first fault or now, unless its device has closed by then. */
  synchronized Runnable listen(Context context, Consumer<? super DeviceFaultException> listener) {
    Listener entry = new Listener(context, listener);
    Fault known = fault;
    if (known != null) {
      tell(listener, known);
    } else if (contexts.contains(context)) {
      listeners.add(entry);
    }
    return () -> listeners.remove(entry);
  }

  // The finder holds a stream's lock, and the listener may want to close the device.
  private static void tell(Consumer<? super DeviceFaultException> listener, Fault fault) {
    Thread.ofPlatform()
        .name("warpjar-fault")
        .daemon(false)
        .start(() -> listener.accept(fault.toException()));
  }

  void check() {
    Fault known = fault;
    if (known != null) {
      throw known.toException();
    }
  }

  /** Keeps the first fatal error, and returns the exception for it whichever this one is. */
  synchronized DeviceFaultException report(String deviceName, DriverException cause) {
    Fault first = fault;
    if (first == null) {
      List<String> launches = new ArrayList<>();
      contexts.forEach(context -> launches.addAll(context.recentLaunches()));
      first = new Fault(explain(deviceName, launches), cause, List.copyOf(launches));
      fault = first;
      for (Listener listener : listeners) {
        tell(listener.action(), first);
      }
    }
    return first.toException();
  }

  private static String explain(String deviceName, List<String> launches) {
    StringBuilder text =
        new StringBuilder(deviceName)
            .append(" has faulted, and this process cannot use it again.")
            .append(" Fix the kernel (the fake backend names the line), then restart.");
    launches.stream()
        .skip(Math.max(0, launches.size() - LAUNCHES_IN_MESSAGE))
        .forEach(launch -> text.append("\n  recently launched: ").append(launch));
    return text.toString();
  }
}

package dev.warpjar.runtime.context;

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

  // A faulted GPU stays here for good, so that opening it again gives the first cause.
  private static final Map<UUID, GpuHealth> BY_UUID = new HashMap<>();

  private final UUID uuid;
  private final List<Context> contexts = new CopyOnWriteArrayList<>();
  private final List<Listener> listeners = new CopyOnWriteArrayList<>();
  private volatile @Nullable Fault fault;

  // The fault, if it began on this GPU. Guarded by BY_UUID.
  private @Nullable Fault ownFault;

  private record Listener(Context context, Consumer<? super DeviceFaultException> action) {}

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
      Fault known = fault;
      if (contexts.isEmpty() && (known == null || !known.isForGood())) {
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
  synchronized DeviceFaultException report(Context finder, DriverException cause) {
    Fault first = fault;
    if (first == null) {
      first = diagnose(finder, cause);
      fault = first;
      for (Listener listener : listeners) {
        tell(listener.action(), first);
      }
    }
    return first.toException();
  }

  private Fault diagnose(Context finder, DriverException cause) {
    synchronized (BY_UUID) {
      for (GpuHealth other : BY_UUID.values()) {
        Fault earlier = other.ownFault;
        if (earlier != null && earlier.isRepeatedBy(finder, cause)) {
          return new Fault(finder, earlier);
        }
      }
      List<String> launches = new ArrayList<>();
      contexts.forEach(context -> launches.addAll(context.recentLaunches()));
      Fault own = new Fault(finder, cause, launches);
      ownFault = own;
      return own;
    }
  }
}

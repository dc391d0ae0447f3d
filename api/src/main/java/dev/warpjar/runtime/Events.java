package dev.warpjar.runtime;

import dev.warpjar.area.ModuleRequest;
import dev.warpjar.model.Dim3;
import dev.warpjar.runtime.Copies.Direction;
import jdk.jfr.FlightRecorder;
import org.jspecify.annotations.Nullable;

/**
 * The gate in front of {@link FlightEvents}. Until a recording has started, each method reads one
 * flag, and no event class is loaded. A runtime need not have the module at all.
 */
final class Events {
  private static final boolean AVAILABLE = isAvailable();

  private Events() {}

  /** An event that is being timed. */
  interface Span {}

  private static boolean isAvailable() {
    Module own = Events.class.getModule();
    Module jfr = ModuleLayer.boot().findModule("jdk.jfr").orElse(null);
    return jfr != null && own.canRead(jfr);
  }

  private static boolean isOn() {
    return AVAILABLE && FlightRecorder.isInitialized();
  }

  static @Nullable Span beginLoad() {
    return isOn() ? FlightEvents.beginLoad() : null;
  }

  static void endLoad(@Nullable Span span, Context context, ModuleRequest<?> request, long bytes) {
    if (span != null) {
      FlightEvents.endLoad(span, context.caps.ordinal(), request, bytes);
    }
  }

  static void launch(Context context, String kernel, Dim3 grid, Dim3 block, int sharedBytes) {
    if (isOn()) {
      FlightEvents.launch(context.caps.ordinal(), kernel, grid.count(), block.count(), sharedBytes);
    }
  }

  static void graphLaunch(Context context) {
    if (isOn()) {
      FlightEvents.launch(context.caps.ordinal(), RecentLaunches.GRAPH, 0, 0, 0);
    }
  }

  static @Nullable Span beginCopy() {
    return isOn() ? FlightEvents.beginCopy() : null;
  }

  static void endCopy(@Nullable Span span, Context context, Direction direction, long bytes) {
    if (span != null) {
      FlightEvents.endCopy(span, context.caps.ordinal(), direction.name(), bytes, false);
    }
  }

  static void queuedCopy(Context context, Direction direction, long bytes) {
    Span span = beginCopy();
    if (span != null) {
      FlightEvents.endCopy(span, context.caps.ordinal(), direction.name(), bytes, true);
    }
  }

  static void allocation(Context context, long bytes, long address, boolean released) {
    if (isOn()) {
      FlightEvents.allocation(context.caps.ordinal(), bytes, address, released);
    }
  }
}

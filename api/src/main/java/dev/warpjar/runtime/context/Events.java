package dev.warpjar.runtime.context;

import dev.warpjar.area.ModuleRequest;
import dev.warpjar.model.Dim3;
import jdk.jfr.FlightRecorder;
import org.jspecify.annotations.Nullable;

/**
 * The gate in front of {@link FlightEvents}. Until a recording has started, each method reads one
 * flag, and no event class is loaded. A runtime need not have the module at all.
 */
public final class Events {
  /** What stands for a graph where a kernel is named. */
  public static final String GRAPH = "(a graph)";

  private static final boolean AVAILABLE = isAvailable();

  private Events() {}

  /** Where a copy goes. */
  public enum Direction {
    TO_DEVICE,
    TO_HOST,
    ON_DEVICE,
    BETWEEN_DEVICES
  }

  /** An event that is being timed. */
  public interface Span {}

  private static boolean isAvailable() {
    Module own = Events.class.getModule();
    Module jfr = ModuleLayer.boot().findModule("jdk.jfr").orElse(null);
    return jfr != null && own.canRead(jfr);
  }

  private static boolean isOn() {
    return AVAILABLE && FlightRecorder.isInitialized();
  }

  public static @Nullable Span beginLoad() {
    return isOn() ? FlightEvents.beginLoad() : null;
  }

  public static void endLoad(
      @Nullable Span span, Context context, ModuleRequest<?> request, long bytes) {
    if (span != null) {
      FlightEvents.endLoad(span, context.caps.ordinal(), request, bytes);
    }
  }

  public static void launch(
      Context context, String kernel, Dim3 grid, Dim3 block, int sharedBytes) {
    if (isOn()) {
      FlightEvents.launch(context.caps.ordinal(), kernel, grid.count(), block.count(), sharedBytes);
    }
  }

  public static void graphLaunch(Context context) {
    if (isOn()) {
      FlightEvents.launch(context.caps.ordinal(), GRAPH, 0, 0, 0);
    }
  }

  public static @Nullable Span beginCopy() {
    return isOn() ? FlightEvents.beginCopy() : null;
  }

  public static void endCopy(
      @Nullable Span span, Context context, Direction direction, long bytes) {
    if (span != null) {
      FlightEvents.endCopy(span, context.caps.ordinal(), direction.name(), bytes, false);
    }
  }

  public static void queuedCopy(Context context, Direction direction, long bytes) {
    Span span = beginCopy();
    if (span != null) {
      FlightEvents.endCopy(span, context.caps.ordinal(), direction.name(), bytes, true);
    }
  }

  public static void allocation(Context context, long bytes, long address, boolean released) {
    if (isOn()) {
      FlightEvents.allocation(context.caps.ordinal(), bytes, address, released);
    }
  }

  static void deviceWork(Context context, Spans.Span span) {
    if (isOn()) {
      FlightEvents.deviceWork(context.caps.ordinal(), span);
    }
  }
}

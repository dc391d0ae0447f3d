package dev.warpjar.runtime.context;

import dev.warpjar.area.ModuleRequest;
import jdk.jfr.Category;
import jdk.jfr.DataAmount;
import jdk.jfr.Description;
import jdk.jfr.Event;
import jdk.jfr.EventType;
import jdk.jfr.Label;
import jdk.jfr.MemoryAddress;
import jdk.jfr.Name;
import jdk.jfr.StackTrace;
import jdk.jfr.Throttle;
import jdk.jfr.Timespan;
import org.jspecify.annotations.Nullable;

/** Warpjar's events for the JDK Flight Recorder. A disabled one is never allocated. */
final class FlightEvents {
  private static final EventType LOAD = EventType.getEventType(Load.class);
  private static final EventType LAUNCH = EventType.getEventType(Launch.class);
  private static final EventType COPY = EventType.getEventType(Copy.class);
  private static final EventType ALLOCATE = EventType.getEventType(Allocate.class);

  private static final EventType WORK = EventType.getEventType(DeviceWork.class);

  private FlightEvents() {}

  @Name("dev.warpjar.Load")
  @Label("GPU Module Load")
  @Category("Warpjar")
  static final class Load extends Event implements Events.Span {
    int device;
    String area = "";
    String tier = "";
    String artifact = "";
    @DataAmount long bytes;
  }

  @Name("dev.warpjar.Launch")
  @Label("GPU Launch")
  @Description("A kernel or graph was queued; it runs later")
  @Category("Warpjar")
  @StackTrace(false)
  @Throttle("1000/s")
  static final class Launch extends Event {
    int device;
    String kernel = "";
    long blocks;
    long threadsPerBlock;
    @DataAmount int sharedBytes;
  }

  @Name("dev.warpjar.Copy")
  @Label("GPU Copy")
  @Description("A copy that was waited for, or one that was queued and so has no duration")
  @Category("Warpjar")
  @StackTrace(false)
  @Throttle("1000/s")
  static final class Copy extends Event implements Events.Span {
    int device;
    String direction = "";
    @DataAmount long bytes;
    boolean queued;
  }

  @Name("dev.warpjar.Allocation")
  @Label("GPU Allocation")
  @Description("An array was allocated or released")
  @Category("Warpjar")
  @Throttle("1000/s")
  static final class Allocate extends Event {
    int device;
    @DataAmount long bytes;
    @MemoryAddress long address;
    boolean released;
  }

  @Name("dev.warpjar.DeviceWork")
  @Label("GPU Work")
  @Description("A kernel or a copy has run during a profile")
  @Category("Warpjar")
  @StackTrace(false)
  static final class DeviceWork extends Event {
    int device;
    String name = "";
    @Timespan long deviceTime;
    @DataAmount long bytes;
  }

  static void deviceWork(int device, Spans.Span span) {
    if (WORK.isEnabled()) {
      DeviceWork event = new DeviceWork();
      event.device = device;
      event.name = span.name();
      event.deviceTime = span.nanos();
      event.bytes = span.bytes();
      event.commit();
    }
  }

  static Events.@Nullable Span beginLoad() {
    if (!LOAD.isEnabled()) {
      return null;
    }
    Load event = new Load();
    event.begin();
    return event;
  }

  static void endLoad(Events.Span span, int device, ModuleRequest<?> request, long bytes) {
    Load event = (Load) span;
    event.device = device;
    event.area = request.area().name();
    event.tier = request.tier().toString();
    event.artifact = request.artifact().name();
    event.bytes = bytes;
    event.commit();
  }

  static void launch(int device, String kernel, long blocks, long threads, int sharedBytes) {
    if (LAUNCH.isEnabled()) {
      Launch event = new Launch();
      event.device = device;
      event.kernel = kernel;
      event.blocks = blocks;
      event.threadsPerBlock = threads;
      event.sharedBytes = sharedBytes;
      event.commit();
    }
  }

  static Events.@Nullable Span beginCopy() {
    if (!COPY.isEnabled()) {
      return null;
    }
    Copy event = new Copy();
    event.begin();
    return event;
  }

  static void endCopy(Events.Span span, int device, String direction, long bytes, boolean queued) {
    Copy event = (Copy) span;
    event.device = device;
    event.direction = direction;
    event.bytes = bytes;
    event.queued = queued;
    event.commit();
  }

  static void allocation(int device, long bytes, long address, boolean released) {
    if (ALLOCATE.isEnabled()) {
      Allocate event = new Allocate();
      event.device = device;
      event.bytes = bytes;
      event.address = address;
      event.released = released;
      event.commit();
    }
  }
}

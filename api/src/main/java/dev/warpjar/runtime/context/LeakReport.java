package dev.warpjar.runtime.context;

import dev.warpjar.model.DeviceCaps;
import dev.warpjar.model.OpenResource;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;

/** Says where the resources that were never closed came from. */
final class LeakReport {
  private static final int SITES_SHOWN = 20;
  private static final int FRAMES_KEPT = 16;
  private static final Set<String> MAKERS =
      Set.of(
          "dev.warpjar.Allocator",
          "dev.warpjar.Device",
          "dev.warpjar.DeviceStream",
          "dev.warpjar.MemoryPool",
          "dev.warpjar.Scope");

  private LeakReport() {}

  static List<StackTraceElement> callersFrames() {
    return StackWalker.getInstance()
        .walk(
            frames ->
                frames
                    .dropWhile(frame -> isWarpjars(frame.getClassName()))
                    .limit(FRAMES_KEPT)
                    .map(StackWalker.StackFrame::toStackTraceElement)
                    .toList());
  }

  private static boolean isWarpjars(String className) {
    return className.startsWith("dev.warpjar.runtime.") || MAKERS.contains(className);
  }

  static void log(DeviceCaps device, List<OpenResource> open) {
    if (!open.isEmpty()) {
      Log.warn(
          "%d resources of %s were still open when it closed. Close each after its last use.%s"
              .formatted(open.size(), device.name(), bySite(open)));
    }
  }

  /** Gives a line for each place that made some, those that hold the most memory first. */
  private static String bySite(List<OpenResource> open) {
    return open.stream()
        .collect(
            Collectors.groupingBy(OpenResource::origin, LinkedHashMap::new, Collectors.toList()))
        .values()
        .stream()
        .sorted(Comparator.comparingLong(LeakReport::bytes).reversed())
        .limit(SITES_SHOWN)
        .map(
            same ->
                "\n  %d with %d bytes, the first: %s"
                    .formatted(same.size(), bytes(same), same.getFirst()))
        .collect(Collectors.joining());
  }

  private static long bytes(List<OpenResource> resources) {
    return resources.stream().mapToLong(OpenResource::deviceBytes).sum();
  }
}

package dev.warpjar.it.libcuda;

import dev.warpjar.Backends;
import dev.warpjar.Device;
import dev.warpjar.DeviceArray;
import dev.warpjar.DeviceStream;
import dev.warpjar.StreamLoan;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** A whole program, each step of which runs while another library captures in global mode. */
final class BesideCaptures {
  private BesideCaptures() {}

  /** Takes a backend's name, for a host with a GPU and without Maven. */
  static void main(String[] arguments) {
    List<String> failures = failures(arguments[0], new MockControls("libcuda.so.1"));
    System.out.println(failures.isEmpty() ? "No step broke a capture." : failures);
    System.exit(failures.isEmpty() ? 0 : 1);
  }

  static List<String> failures(String backend, MockControls cuda) {
    List<String> failures = new ArrayList<>();
    try (Device gpu = Device.open(Backends.named(backend));
        ForeignCapture foreign = new ForeignCapture(cuda, contextOf(gpu))) {
      steps(gpu)
          .forEach(
              (name, step) -> foreign.during(step).forEach(why -> failures.add(name + ": " + why)));
    }
    return failures;
  }

  private static long contextOf(Device gpu) {
    try (StreamLoan loan = gpu.defaultStream().lend()) {
      return loan.contextHandle();
    }
  }

  private static Map<String, Runnable> steps(Device gpu) {
    DeviceStream stream = gpu.newStream();
    DeviceArray.OfInt array = gpu.allocateInts(1000);
    Runnable fill = () -> array.fill(1, stream);
    Map<String, Runnable> steps = new LinkedHashMap<>();
    steps.put("a small round trip", () -> gpu.upload(new int[100]).toArray());
    steps.put("a large round trip", () -> gpu.upload(new int[1 << 20]).toArray());
    steps.put("a wait", after(fill, stream::synchronize));
    steps.put("an event", after(fill, () -> stream.record().synchronize()));
    steps.put("a future", after(fill, () -> stream.whenDone().join()));
    steps.put("pinned memory", () -> gpu.allocatePinned(64).close());
    steps.put("a graph", () -> stream.recordGraph(fill).launch());
    steps.put("a trim", after(gpu::synchronize, gpu.pool()::trim));
    steps.put("free memory", gpu::freeMemoryBytes);
    steps.put("another device", () -> Device.open(gpu.backend()).close());
    return steps;
  }

  private static Runnable after(Runnable first, Runnable second) {
    return () -> {
      first.run();
      second.run();
    };
  }
}

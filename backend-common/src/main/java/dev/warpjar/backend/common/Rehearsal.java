package dev.warpjar.backend.common;

import dev.warpjar.Device;
import dev.warpjar.DeviceArray;
import dev.warpjar.DeviceOptions;
import dev.warpjar.KernelModule;
import dev.warpjar.Launch;
import dev.warpjar.ptx.manifest.ManifestText;
import dev.warpjar.ptx.manifest.Sha256;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import jdk.jfr.FlightRecorder;

/**
 * Uses the time that the driver takes to start: other threads load and link the code of a program's
 * first request, by making one on a {@link StandIn}. It changes only when that work is done, so
 * nothing waits for it and its failure is ignored.
 */
final class Rehearsal implements Runnable {
  /** What only an area in a jar needs. These are names because most are out of sight. */
  static final List<String> CLASSES =
      List.of(
          """
          BindingV1$Kernels BindingV1$Area area.StoredArea$Contents area.EmbeddedPtx$Cubin \
          backend.common.ModuleImage backend.common.CudaConstants backend.common.IdleObjects"""
              .split(" "));

  private static final String PTX =
      ".version 7.0 .target sm_75 .address_size 64 .entry k(.param .u64 array) { ret; }";

  private static final String MANIFEST =
      """
      warpjar-area 1
      name rehearsal
      kernel k
      parameter pointer 8 8 array float*
      ptx sm_75 7.0 HASH
      end
      """;

  private static final Set<Part> STARTED = ConcurrentHashMap.newKeySet();

  private enum Part {
    FIRST_LINK,
    BACKEND,
    REQUEST
  }

  private final Part part;
  private final LibcudaBackend backend;

  private Rehearsal(Part part, LibcudaBackend backend) {
    this.part = part;
    this.backend = backend;
  }

  /** Starts the JVM's first link, its slowest step, while the caller looks for the library. */
  static void linkOnce(LibcudaBackend backend) {
    startOnce(Part.FIRST_LINK, backend);
  }

  static void startOnce(LibcudaBackend backend) {
    startOnce(Part.BACKEND, backend);
    startOnce(Part.REQUEST, backend);
  }

  private static void startOnce(Part part, LibcudaBackend backend) {
    if (Runtime.getRuntime().availableProcessors() > 1 && STARTED.add(part)) {
      Thread thread = new Thread(null, new Rehearsal(part, backend), "warpjar-rehearsal", 0, false);
      thread.setDaemon(true);
      thread.start();
    }
  }

  static Class<?> initialise(String name) throws ClassNotFoundException {
    return Class.forName("dev.warpjar.".concat(name));
  }

  /** Nobody may find a device that does not exist in a log or a flight recording. */
  private static boolean isWatched() {
    Module jfr = ModuleLayer.boot().findModule("jdk.jfr").orElse(null);
    return (jfr != null
            && Rehearsal.class.getModule().canRead(jfr)
            && FlightRecorder.isInitialized())
        || System.getLogger("dev.warpjar").isLoggable(System.Logger.Level.DEBUG);
  }

  static float[] request() {
    DeviceOptions options = DeviceOptions.DEFAULT.withOrdinal(0).withMemoryBudget(Long.MAX_VALUE);
    try (Device device = Device.open(new StandIn(), options);
        DeviceArray.OfFloat array = device.upload(new float[1]);
        KernelModule module = device.loadPtx(PTX)) {
      module.kernel("k").launch(Launch.of(1, 1), array);
      return array.toArray();
    }
  }

  /** The JDK's first digest, and its first comparison of records, each take milliseconds. */
  static boolean manifestEqualsItself() {
    String text = MANIFEST.replace("HASH", Sha256.of(new byte[1]));
    return Set.of(ManifestText.read(text), text, MANIFEST).contains(ManifestText.read(text));
  }

  @Override
  public void run() {
    try {
      switch (part) {
        case FIRST_LINK -> backend.linkOneArgument();
        case BACKEND -> {
          backend.rehearse();
          boolean _ = manifestEqualsItself();
          for (String name : CLASSES) {
            initialise(name);
          }
        }
        case REQUEST -> {
          if (!isWatched()) {
            float[] _ = request();
          }
        }
      }
    } catch (ClassNotFoundException | LinkageError | RuntimeException e) {
      // A shaded jar may have renamed them. Whatever else went wrong, their real user reports.
    }
  }
}

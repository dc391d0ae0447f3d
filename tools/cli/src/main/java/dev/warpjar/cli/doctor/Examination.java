package dev.warpjar.cli.doctor;

import dev.warpjar.Device;
import dev.warpjar.DeviceOptions;
import dev.warpjar.cli.doctor.Report.BackendEntry;
import dev.warpjar.cli.doctor.Report.DeviceEntry;
import dev.warpjar.cli.doctor.Report.Evidence;
import dev.warpjar.cli.doctor.Report.Facts;
import dev.warpjar.cli.doctor.Report.Fault;
import dev.warpjar.cli.doctor.Report.LibraryEntry;
import dev.warpjar.cli.doctor.Report.Proof;
import dev.warpjar.compiler.command.Toolkits;
import dev.warpjar.model.CudaAbiEvidence;
import dev.warpjar.model.DeviceCaps;
import dev.warpjar.model.DeviceFaultException;
import dev.warpjar.model.DeviceOutOfMemoryException;
import dev.warpjar.model.ModuleLoadException;
import dev.warpjar.model.WarpjarException;
import dev.warpjar.ptx.CudaVersion;
import dev.warpjar.spi.Backend;
import dev.warpjar.spi.Probe;
import dev.warpjar.spi.toolkit.CudaLibraries;
import dev.warpjar.spi.toolkit.Gemm;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Tries everything once. A failure becomes a fault in the report, and hides nothing else. */
final class Examination {
  /** The toolkit that built the kernels of blas. */
  private static final CudaVersion TOOLKIT = new CudaVersion(13, 0);

  private final List<Fault> faults = new ArrayList<>();
  private boolean gpuUsable;

  private Examination() {}

  static Report of(
      List<Backend> backends, Supplier<Backend> preferred, Optional<CudaLibraries> libraries) {
    Examination examination = new Examination();
    List<BackendEntry> entries = backends.stream().map(examination::backend).toList();
    boolean gpuUsable = examination.gpuUsable;
    if (gpuUsable) {
      examination.checkThatProgramsGetIt(preferred);
    }
    Evidence evidence = libraries.map(examination::evidence).orElse(null);
    Toolkits.Found toolkit = Toolkits.examine();
    return new Report(
        Report.FORMAT,
        gpuUsable,
        Runtime.version().toString(),
        System.getProperty("os.name") + " " + System.getProperty("os.arch"),
        entries,
        evidence,
        new Report.Toolkit(
            toolkit.nvcc(), toolkit.version(), toolkit.hostCompiler(), toolkit.fault()),
        examination.faults);
  }

  private void checkThatProgramsGetIt(Supplier<Backend> preferred) {
    String remedy = "unset WARPJAR_BACKEND and -Dwarpjar.backend, or name a usable GPU backend";
    try {
      Backend backend = preferred.get();
      if (backend.priority() < 0) {
        faults.add(new Fault("Device.open()", "it takes the backend " + backend.name(), remedy));
      }
    } catch (WarpjarException e) {
      faults.add(new Fault("Device.open()", String.valueOf(e.getMessage()), remedy));
    }
  }

  private BackendEntry backend(Backend backend) {
    boolean simulated = backend.priority() < 0;
    return switch (backend.probe()) {
      case Probe.Missing missing -> {
        faults.add(new Fault(backend.name(), missing.reason(), missing.remedy()));
        yield new BackendEntry(backend.name(), simulated, false, null, List.of());
      }
      case Probe.Ready ready -> {
        CudaVersion version = ready.driver().version();
        boolean oldDriver = version.major() < TOOLKIT.major();
        if (oldDriver) {
          faults.add(
              new Fault(
                  backend.name(),
                  "a driver of CUDA %s loads no kernels built by CUDA %s, such as those of blas"
                      .formatted(version, TOOLKIT.major()),
                  "upgrade to %s, or build your kernels with CUDA 12 and install cuBLAS 12"
                      .formatted(TOOLKIT.minimumDriver())));
        }
        yield new BackendEntry(
            backend.name(),
            simulated,
            true,
            version.toString(),
            IntStream.range(0, ready.driver().deviceCount())
                .mapToObj(ordinal -> device(backend, ordinal, oldDriver))
                .toList());
      }
    };
  }

  private DeviceEntry device(Backend backend, int ordinal, boolean oldDriver) {
    String subject = backend.name() + " device " + ordinal;
    try (Device device = Device.open(backend, DeviceOptions.DEFAULT.withOrdinal(ordinal))) {
      DeviceCaps caps = device.caps();
      Outcome launch = prove(subject + ", launch", device, Proofs::launch);
      Outcome matmul = prove(subject + ", half matmul", device, Proofs::halfMatmul);
      // An old driver that refuses the kernels of blas still runs those that were built for it.
      boolean excused = oldDriver && matmul.failure instanceof ModuleLoadException;
      if (backend.priority() >= 0 && launch.proof.passed() && (matmul.proof.passed() || excused)) {
        gpuUsable = true;
      }
      return new DeviceEntry(
          ordinal,
          new Facts(
              caps.name(),
              caps.uuid().toString(),
              caps.capability().toString(),
              caps.totalMemoryBytes(),
              caps.multiprocessorCount()),
          launch.proof,
          matmul.proof);
    } catch (RuntimeException e) {
      Proof untried = failure(subject, e);
      return new DeviceEntry(ordinal, null, untried, untried);
    }
  }

  private record Outcome(Proof proof, @Nullable RuntimeException failure) {}

  private Outcome prove(String subject, Device device, Function<Device, String> proof) {
    try {
      return new Outcome(new Proof(true, proof.apply(device)), null);
    } catch (RuntimeException e) {
      return new Outcome(failure(subject, e), e);
    }
  }

  private Proof failure(String subject, RuntimeException e) {
    String remedy =
        switch (e) {
          case DeviceOutOfMemoryException _ -> "end a process that nvidia-smi shows holding memory";
          case ModuleLoadException _ ->
              "upgrade the driver, and check that its libnvidia-ptxjitcompiler is installed";
          case DeviceFaultException _ -> "look for an Xid error in the kernel's log";
          default ->
              "check in nvidia-smi -q that the GPU is of capability 7.5 or later, is healthy, and"
                  + " is not in an exclusive compute mode";
        };
    String reason = e instanceof WarpjarException ? String.valueOf(e.getMessage()) : e.toString();
    faults.add(new Fault(subject, reason, remedy));
    return new Proof(false, reason);
  }

  private @Nullable Evidence evidence(CudaLibraries libraries) {
    CudaAbiEvidence evidence;
    try {
      evidence = libraries.evidence();
    } catch (WarpjarException e) {
      faults.add(new Fault("libraries", String.valueOf(e.getMessage()), "put that in JAVA_OPTS"));
      return null;
    }
    // Without a driver the backends have named the one fault that matters.
    if (evidence.driver().isComplete()) {
      noteObstacle("cuBLAS", libraries.obstacle(Gemm.Library.CUBLAS));
      noteObstacle("cuBLASLt", libraries.obstacle(Gemm.Library.CUBLAS_LT));
    }
    return new Evidence(
        evidence.isComplete(),
        evidence.supportsHalfMatmul(),
        evidence.driverVersion().map(CudaVersion::toString).orElse(null),
        List.of(
            library("driver", evidence.driver()),
            library("runtime", evidence.runtime()),
            library("cuBLAS", evidence.cublas()),
            library("cuBLASLt", evidence.cublasLt())));
  }

  private void noteObstacle(String library, Optional<Probe.Missing> obstacle) {
    obstacle.ifPresent(it -> faults.add(new Fault(library, it.reason(), it.remedy())));
  }

  private static LibraryEntry library(String name, CudaAbiEvidence.Library library) {
    return new LibraryEntry(
        name,
        library.location().orElse(null),
        library.version().orElse(null),
        library.tried(),
        library.symbols(),
        library.optionalSymbols());
  }
}

package dev.warpjar.cli.doctor;

import dev.warpjar.model.CudaSymbolEvidence;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What the doctor found. The components' names are the JSON's keys, which scripts rely on: add more
 * if need be, but raise {@link #FORMAT} for any other change.
 */
record Report(
    int format,
    boolean gpuUsable,
    String java,
    String platform,
    List<BackendEntry> backends,
    @Nullable Evidence evidence,
    Toolkit toolkit,
    List<Fault> faults) {

  static final int FORMAT = 1;

  /** Running kernels needs none, so its fault is not among the others. */
  record Toolkit(
      @Nullable String nvcc,
      @Nullable String version,
      @Nullable String hostCompiler,
      @Nullable String fault) {}

  record BackendEntry(
      String name,
      boolean simulated,
      boolean usable,
      @Nullable String cudaVersion,
      List<DeviceEntry> devices) {}

  /** The facts are null if the device could not be opened. */
  record DeviceEntry(int ordinal, @Nullable Facts facts, Proof launch, Proof halfMatmul) {}

  record Facts(
      String name, String uuid, String capability, long memoryBytes, int multiprocessors) {}

  record Proof(boolean passed, String detail) {}

  record Evidence(
      boolean complete,
      boolean supportsHalfMatmul,
      @Nullable String driverVersion,
      List<LibraryEntry> libraries) {}

  record LibraryEntry(
      String name,
      @Nullable String location,
      @Nullable String version,
      List<String> tried,
      List<CudaSymbolEvidence> symbols,
      List<CudaSymbolEvidence> optionalSymbols) {}

  record Fault(String subject, String reason, String remedy) {}
}
